package deployed

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

type twemproxy struct {
	ketama
	hash, tag string
}

// Twemproxy returns the strategy "twemproxy": `distribution: ketama` as in twemproxy 0.5.0 on x86-64. A node's name
// is the server's name if it has one, and else host:port.
func Twemproxy() strategies.Tunable {
	return spec.Definition[twemproxy]{
		Name:     "twemproxy",
		Traits:   strategies.Traits{Weights: true, RemoveAny: true, OrderFree: true, HistoryFree: true, System: true},
		Defaults: twemproxy{ketama: ketama{eject: true}, hash: "fnv1a_64"},
		Options: []spec.Option[twemproxy]{
			spec.Choice("hash", "of keys", []string{"fnv1a_64", "fnv1_64", "fnv1a_32", "fnv1_32", "md5", "murmur", "crc32", "crc32a"},
				func(t *twemproxy) *string { return &t.hash }),
			spec.Text("hash-tag", "two characters round the part of a key that is hashed", func(t *twemproxy) *string { return &t.tag }, checkTag),
			spec.Bool("named", "names are explicit, so an ending :11211 is hashed too", func(t *twemproxy) *bool { return &t.named }),
			ejectOption(func(t *twemproxy) *bool { return &t.eject }),
		},
		Build: twemproxy.build,
	}.Strategy()
}

func checkTag(tag string) error {
	if len(tag) != 0 && len(tag) != 2 {
		return errors.New("a hash tag is two characters, such as {}")
	}
	return nil
}

func (t twemproxy) build(r roster.Roster) (strategies.Placement, error) {
	servers, notes := t.servers(r)
	slices.SortFunc(servers, func(i, j int) int {
		a, b := t.label(r.Nodes()[i]), t.label(r.Nodes()[j])
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	})
	points, err := t.points(r, servers)
	if err != nil {
		return nil, err
	}
	hash := t.function()
	sum := hash.Sum
	hash.Name += t.tag
	hash.Sum = func(key []byte) uint64 {
		switch {
		case len(key) == 0:
			return 0
		case t.tag != "":
			key = tagged(key, t.tag[0], t.tag[1])
		}
		return sum(key)
	}
	return plainRing{circle.New(r, points, circle.Rules{Hash: hash, Width: 32}), notes}, nil
}

func (t twemproxy) function() hashes.Hash {
	switch t.hash {
	case "md5":
		return md5Low()
	case "crc32": // 15 bits, on a ring of 32
		return crcHigh()
	case "crc32a":
		return crc()
	case "murmur":
		return hashes.Hash{Name: "twemproxy murmur", Bits: 32, Sum: func(key []byte) uint64 {
			return uint64(murmur2(key, 0xdeadbeef*uint32(len(key))))
		}}
	}
	// The 64-bit FNVs are cut down to 32 bits, and all four read a byte as a signed char.
	basis, prime, xorFirst := uint32(2166136261), uint32(16777619), strings.HasPrefix(t.hash, "fnv1a")
	if strings.HasSuffix(t.hash, "64") {
		basis, prime = 0x84222325, 0x1b3
	}
	return hashes.Hash{Name: "twemproxy " + t.hash, Bits: 32, Sum: func(key []byte) uint64 {
		h := basis
		for _, b := range key {
			if xorFirst {
				h = (h ^ uint32(int8(b))) * prime
			} else {
				h = h*prime ^ uint32(int8(b))
			}
		}
		return uint64(h)
	}}
}
