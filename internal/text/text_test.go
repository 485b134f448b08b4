package text_test

import (
	"testing"

	"github.com/ringlab-suite/ringlab/internal/text"
)

func TestSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{text.Printable("a\x1b[2J\xff\u009b\u202eé\n"), `a\x1b[2J\xff\u009b\u202eé\n`},
		{text.Markdown("<b>[x](y)|*"), `&lt;b&gt;\[x\](y)\|\*`},
		{text.Markdown("# big"), `\# big`},
		{text.Spreadsheet(" =1+1"), "' =1+1"},
		{text.Spreadsheet("a=1"), "a=1"},
		{text.Clip("abcdefghij", 5), "ab…ij"},
		{text.Percent(0.07179), "7.18%"},
		{text.Percent(0.99999), ">99.9%"},
		{text.Percent(0), "0%"},
		{text.Percent(1), "100%"},
		{text.RoundPercent(0.999), "99.9%"},
		{text.Target(1.1), "1.10"},
		{text.Target(1.005), "1.005"},
		{text.Bytes(999_900), "1 MB"},
		{text.Nanos(1540), "1.54 µs"},
		{text.Things(1000, "node"), "1,000 nodes"},
		{text.List([]string{"a", "b", "c", "d"}, 2), "a, b and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
