package bench

import (
	"bytes"
	"fmt"
	"testing"

	buraksezer "github.com/buraksezer/consistent"
	"github.com/cespare/xxhash/v2"
	"github.com/dgryski/go-jump"
	"github.com/dgryski/go-rendezvous"
	"github.com/golang/groupcache/consistenthash"
	"github.com/serialx/hashring"
	stathat "github.com/stathat/consistent"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

const vnodes = 160

// A field gives every side the same names and keys, each in the type that it takes.
type field struct {
	nodes   []strategies.Node
	names   []string
	bytes   [][]byte
	strings []string
}

func newField(n int) field {
	f := field{nodes: cluster(n), bytes: randomKeys()}
	for _, node := range f.nodes {
		f.names = append(f.names, node.Name)
	}
	// The strings lie side by side in memory, as the byte slices do.
	all := string(bytes.Join(f.bytes, nil))
	for i := range f.bytes {
		f.strings = append(f.strings, all[i*keyLength:][:keyLength])
	}
	return f
}

// A side readies one implementation, and returns its work on key i.
type side struct {
	name  string
	ready func() func(i int)
}

// race runs the sides in turn, and reports each one's time as a multiple of the first's.
func race(b *testing.B, name string, sides ...side) {
	var ours float64
	for k, s := range sides {
		b.Run(name+"/impl="+s.name, func(b *testing.B) {
			work := s.ready()
			for i := 0; b.Loop(); i++ {
				work(i % keyCount)
			}
			if each := float64(b.Elapsed()) / float64(b.N); k == 0 {
				ours = each
			} else if ours > 0 {
				b.ReportMetric(each/ours, "x-first")
			}
		})
	}
}

var sink int

func (f field) ours(spec string) side {
	return side{spec, func() func(int) {
		p := fixture.Build(spec, f.nodes)
		return func(i int) { sink = p.Locate(f.bytes[i]) }
	}}
}

func (f field) groupcache() *consistenthash.Map {
	m := consistenthash.New(vnodes, func(b []byte) uint32 { return uint32(xxhash.Sum64(b)) })
	m.Add(f.names...)
	return m
}

type member string

func (m member) String() string { return string(m) }

type hasher struct{}

func (hasher) Sum64(b []byte) uint64 { return xxhash.Sum64(b) }

type position uint64

func (p position) Less(other hashring.HashKey) bool { return p < other.(position) }

func (f field) rings() []side {
	sides := []side{
		f.ours("ring"),
		{"xxhash-alone", func() func(int) { return func(i int) { sink = int(xxhash.Sum64(f.bytes[i])) } }},
		{"groupcache", func() func(int) {
			m := f.groupcache()
			return func(i int) { sink = len(m.Get(f.strings[i])) }
		}},
		{"serialx", func() func(int) {
			weights := map[string]int{}
			for _, name := range f.names {
				weights[name] = vnodes
			}
			r := hashring.NewWithHashAndWeights(weights, func(b []byte) hashring.HashKey { return position(xxhash.Sum64(b)) })
			return func(i int) {
				name, _ := r.GetNode(f.strings[i])
				sink = len(name)
			}
		}},
	}
	if len(f.nodes) > usualNodes {
		return sides // the rest sort their ring once for each node
	}
	return append(sides,
		side{"stathat-crc32", func() func(int) { // it takes no other hash
			c := stathat.New()
			c.NumberOfReplicas = vnodes
			c.Set(f.names)
			return func(i int) {
				name, _ := c.Get(f.strings[i])
				sink = len(name)
			}
		}},
		side{"buraksezer", func() func(int) { // a lookup reads a table of partitions, and searches no ring
			var members []buraksezer.Member
			for _, name := range f.names {
				members = append(members, member(name))
			}
			c := buraksezer.New(members, buraksezer.Config{Hasher: hasher{}, PartitionCount: 16384, ReplicationFactor: vnodes, Load: 1.25})
			return func(i int) { sink = len(c.LocateKey(f.bytes[i]).(member)) }
		}})
}

func BenchmarkPeers(b *testing.B) {
	for _, n := range []int{usualNodes, 1000} {
		f := newField(n)
		race(b, fmt.Sprint("work=ring/nodes=", n), f.rings()...)
		race(b, fmt.Sprint("work=rendezvous/nodes=", n), f.ours("rendezvous"), side{"go-rendezvous", func() func(int) {
			r := rendezvous.New(f.names, xxhash.Sum64String)
			return func(i int) { sink = len(r.Lookup(f.strings[i])) }
		}})
	}
	for _, n := range []int{usualNodes, 1000, 1025, 10_000} { // jumpback is slowest just past a power of two
		f := newField(n)
		goJump := side{"go-jump", func() func(int) { return func(i int) { sink = int(jump.Hash(xxhash.Sum64(f.bytes[i]), n)) } }}
		race(b, fmt.Sprint("work=jump/nodes=", n), goJump, f.ours("jump"), f.ours("jumpback"))
	}
	f, ring := newField(1000), fixture.Must(catalog.Parse("ring"))
	race(b, "work=build/nodes=1000",
		side{"ring", func() func(int) { return func(int) { fixture.Must(ring.Build(f.nodes)) } }},
		side{"groupcache", func() func(int) { return func(int) { f.groupcache() } }},
		side{"ring-update", func() func(int) {
			p, grown := fixture.Must(ring.Build(f.nodes)), cluster(len(f.nodes)+1)
			return func(int) { fixture.Must(p.Update(grown)) }
		}})
	memory(b, "ring", f, func() (strategies.Placement, error) { return ring.Build(f.nodes) })
	memory(b, "groupcache", f, func() (*consistenthash.Map, error) { return f.groupcache(), nil })
}

func memory[T any](b *testing.B, name string, f field, build func() (T, error)) {
	b.Run(fmt.Sprintf("work=memory/nodes=%d/impl=%s", len(f.nodes), name), func(b *testing.B) {
		var held int
		for b.Loop() {
			held = fixture.Must(measure.Retained(build))
		}
		b.ReportMetric(float64(held)/float64(vnodes*len(f.nodes)), "B/point")
		b.ReportMetric(0, "ns/op")
	})
}

// The peers that share an algorithm with ours must also share its answers, or the race would not be like for like.
func TestPeersAgree(t *testing.T) {
	f := newField(37)
	jumping, scoring, peer := fixture.Build("jump", f.nodes), fixture.Build("rendezvous", f.nodes), rendezvous.New(f.names, xxhash.Sum64String)
	for i, key := range f.bytes {
		if jumping.Locate(key) != int(jump.Hash(xxhash.Sum64(key), len(f.nodes))) || f.names[scoring.Locate(key)] != peer.Lookup(f.strings[i]) {
			t.Fatalf("key %q", key)
		}
	}
}
