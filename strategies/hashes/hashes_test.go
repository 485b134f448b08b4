package hashes_test

import (
	"testing"

	"github.com/ringlab-suite/ringlab/strategies/hashes"
)

func TestPublishedVectors(t *testing.T) {
	for _, c := range []struct {
		name, input string
		want        uint64
	}{
		{"xxhash", "", 0xef46db3751d8e999},
		{"xxh3", "", 0x2d06800538d394c2},
		{"murmur3", "hello", 0xcbd8a7b341bd9b02},
		{"fnv1a32", "foobar", 0xbf9cf968},
		{"fnv1a64", "foobar", 0x85944171f73967e8},
		{"crc32", "123456789", 0xcbf43926},
		{"md5", "abc", 0x90015098},
		{"sha256", "abc", 0xba7816bf8f01cfea},
		{"java-fnv", "user:123", 0x049fb186},
		{"java-fnv", "用户1", 0x7c540168},
		{"java-fnv", "😀", 0x6b87e33d},
	} {
		h, err := hashes.ByName(c.name)
		if err != nil {
			t.Fatal(err)
		}
		if got := h.Sum([]byte(c.input)); got != c.want {
			t.Errorf("%s(%q) = %x, want %x", c.name, c.input, got, c.want)
		}
	}
}
