// Package bench holds Go benchmarks of lookup, build and update, with names that benchstat can slice, such as
// BenchmarkLookup/strategy=ring/nodes=100.
package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/lineup"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// Run benchmarks some strategies or, if there are none, the whole catalog.
//
//	func BenchmarkMine(b *testing.B) { bench.Run(b, mine) }
func Run(b *testing.B, list ...strategies.Strategy) {
	s := wholeCatalog()
	if len(list) > 0 {
		s = suite{}
		for _, strategy := range list {
			s.entries = append(s.entries, lineup.Entry{Name: catalog.Shorten(strategy), Strategy: strategy})
		}
	}
	b.Run("Lookup", s.lookup)
	b.Run("Parallel", s.parallel)
	b.Run("Build", s.build)
	b.Run("Update", s.update)
	b.Run("VNodes", s.vnodes)
}

type suite struct {
	entries  []lineup.Entry
	defaults bool // the entries are the catalog's, and not a caller's
}

func wholeCatalog() suite {
	s := suite{lineup.Entries(), true}
	for _, system := range lineup.Systems() {
		s.entries = append(s.entries, lineup.Entry{Name: catalog.Shorten(system), Strategy: system})
	}
	return s
}

const (
	usualNodes = 100
	keyCount   = 1 << 16
	keyLength  = 16
)

func cluster(n int) []strategies.Node { return workload.Hosts.Nodes(1, n) }

func randomKeys() [][]byte { return workload.Keys(1, keyCount, keyLength) }

// A job measures a strategy, which has built p from the nodes.
type job func(b *testing.B, s strategies.Strategy, nodes []strategies.Node, p strategies.Placement)

func (s suite) run(b *testing.B, e lineup.Entry, n int, suffix string, measure job) {
	b.Run(fmt.Sprintf("strategy=%s/nodes=%d%s", e.Name, n, suffix), func(b *testing.B) {
		strategy, nodes := e.Strategy, workload.Weigh(cluster(n), lineup.Weights(e.Mix))
		if s.defaults {
			strategy = lineup.Fit(strategy, n)
		}
		p, err := strategy.Build(nodes)
		if err != nil {
			b.Skip(err)
		}
		b.ReportAllocs()
		measure(b, strategy, nodes, p)
	})
}

func (s suite) forEach(b *testing.B, measure job) {
	for _, e := range s.entries {
		s.run(b, e, usualNodes, "", measure)
	}
}

func lookUp(b *testing.B, _ strategies.Strategy, _ []strategies.Node, p strategies.Placement) {
	keys := randomKeys()
	for i := 0; b.Loop(); i++ {
		p.Locate(keys[i%keyCount])
	}
}

func (s suite) lookup(b *testing.B) {
	for _, e := range s.entries {
		for _, n := range []int{10, usualNodes, 1000} {
			if n == usualNodes || !s.defaults || !e.Strategy.Traits().System {
				s.run(b, e, n, "", lookUp)
			}
		}
	}
}

func (s suite) parallel(b *testing.B) {
	s.forEach(b, func(b *testing.B, _ strategies.Strategy, _ []strategies.Node, p strategies.Placement) {
		keys := randomKeys()
		b.ResetTimer()
		b.RunParallel(func(pb *testing.PB) {
			for i := 0; pb.Next(); i++ {
				p.Locate(keys[i%keyCount])
			}
		})
	})
}

func rebuild(b *testing.B, s strategies.Strategy, nodes []strategies.Node, _ strategies.Placement) {
	for b.Loop() {
		if _, err := s.Build(nodes); err != nil {
			b.Fatal(err)
		}
	}
}

func (s suite) build(b *testing.B) { s.forEach(b, rebuild) }

func addOne(b *testing.B, _ strategies.Strategy, nodes []strategies.Node, p strategies.Placement) {
	grown := append(slices.Clone(nodes), strategies.Node{Name: "node-new"})
	for b.Loop() {
		if _, err := p.Update(grown); err != nil {
			b.Fatal(err)
		}
	}
}

func (s suite) update(b *testing.B) { s.forEach(b, addOne) }

// vnodes sweeps each of a caller's strategies that has vnodes; of the catalog, the ring with its two array searches.
func (s suite) vnodes(b *testing.B) {
	for _, e := range s.entries {
		if s.defaults && e.Name != "ring" && e.Name != "ring:search=binary" {
			continue
		}
		for _, count := range []string{"1", "10", "100", "1000"} {
			var ok bool
			if e.Strategy, ok = lineup.With(e.Strategy, "vnodes", count); ok {
				s.run(b, e, usualNodes, "/vnodes="+count+"/work=lookup", lookUp)
				if !s.defaults || e.Name == "ring" {
					s.run(b, e, usualNodes, "/vnodes="+count+"/work=build", rebuild)
				}
			}
		}
	}
}
