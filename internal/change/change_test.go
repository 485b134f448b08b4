package change

import (
	"strings"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

func TestReasons(t *testing.T) {
	middle, next := Edit{Remove: []string{"cache-05.example:11211"}}, Edit{Add: []string{"cache-25.example:11211"}}
	for _, c := range []struct {
		spec string
		edit Edit
		want string
	}{
		{"ring", middle, ""},
		{"jump", next, ""},
		{"haproxy", Edit{Down: middle.Remove}, ""},
		{"jump", middle, "renumbered"},
		{"modn", next, "modulus-changed"},
		{"modn", middle, "renumbered modulus-changed"},
		{"libmemcached", next, "point-counts"},
		{"grpc-ring", next, "point-counts"},
		{"haproxy", middle, "ids-shifted"},
		{"maglev", next, "rebuilt-table"},
	} {
		s, before := fixture.Must(catalog.Parse(c.spec)), fixture.Build(c.spec, fixture.Caches(24))
		after := fixture.Must(before.Update(fixture.Must(c.edit.Apply(before.Nodes()))))
		var codes []string
		for _, r := range fixture.Must(Preview(t.Context(), Request{Before: Side{Strategy: s, Placement: before}, After: Side{Strategy: s, Placement: after}})).Reasons {
			codes = append(codes, r.Code)
		}
		if got := strings.Join(codes, " "); got != c.want {
			t.Errorf("%s %+v: reasons %q, want %q", c.spec, c.edit, got, c.want)
		}
	}
}
