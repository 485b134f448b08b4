package catalog_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

var space = measure.HashSpace(1, 300_000)

func TestJumpRenumbersAfterAMiddleNode(t *testing.T) {
	for _, spec := range []string{"jump", "jumpback"} {
		m := space.Movement(fixture.Build(spec, fixture.Caches(12)), fixture.Build(spec, slices.Delete(fixture.Caches(12), 4, 5)))
		fixture.Near(t, spec+" moved", m.Moved, 29.0/44, 0.004)
		fixture.Near(t, spec+" minimum", m.Minimum, 1.0/12, 1e-9)
		fixture.Near(t, spec+" needless", m.Needless, 19.0/33, 0.004)
	}
}

func TestEvenAfterMostNodesLeave(t *testing.T) {
	for _, spec := range []string{"anchor", "dx:capacity=128", "memento", "slots"} {
		random, nodes := workload.Random(5), fixture.Caches(60)
		p := fixture.Build(spec, nodes)
		for step := range 70 {
			at := random.IntN(len(nodes))
			if nodes = slices.Clone(nodes); step%6 == 5 {
				nodes = append(nodes, strategies.Node{Name: fmt.Sprint("new-", step)})
			} else {
				nodes = slices.Delete(nodes, at, at+1)
			}
			p = fixture.Must(p.Update(nodes))
		}
		if b := space.Balance(p); b.Stddev > 2*b.Noise+0.001 {
			t.Errorf("%s: stddev %.4f with a noise floor of %.4f", spec, b.Stddev, b.Noise)
		}
	}
}

func TestCapacityIsEnforced(t *testing.T) {
	for _, spec := range []string{"anchor:capacity=4", "dx:capacity=4", "slots:slots=4", "maglev:table=3"} {
		if _, err := fixture.Build(spec, fixture.Caches(3)).Update(fixture.Caches(5)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: error %v", spec, err)
		}
	}
}

func TestWeightsAreHonoured(t *testing.T) {
	for spec, tolerance := range map[string]float64{"rendezvous": 0.03, "maglev": 0.001, "slots": 0.002, "tokens": 0.02} {
		b := space.Balance(fixture.Build(spec, fixture.Weighted(1, 2, 4, 0.5, 1, 8)))
		fixture.Near(t, spec+" peak", b.Peak, 1, tolerance)
		fixture.Near(t, spec+" min", b.Min, 1, tolerance)
	}
}

func TestTableShares(t *testing.T) {
	fixture.Near(t, "slots", space.Balance(fixture.Build("slots", fixture.Caches(1000))).Peak, 17*1000.0/16384, 1e-9)
	fixture.Near(t, "maglev", space.Balance(fixture.Build("maglev", fixture.Caches(100))).Peak, math.Ceil(655.37)/655.37, 1e-9)
}

func TestSlotsMoveTheMinimum(t *testing.T) {
	p := fixture.Build("slots", fixture.Weighted(1, 2, 3, 4, 5))
	after := fixture.Weighted(1, 2, 9, 4, 5, 1, 1)[1:]
	m := space.Movement(p, fixture.Must(p.Update(after)))
	fixture.Near(t, "moved", m.Moved, m.Minimum, 3.0/16384)
}

// A key's copies are the nodes that would inherit the key in turn.
func TestCopiesAreTheHeirs(t *testing.T) {
	for _, spec := range []string{"ring", "rendezvous", "multiprobe", "dx", "tokens"} {
		nodes := fixture.Caches(7)
		if fixture.Must(catalog.Parse(spec)).Traits().Weights {
			nodes[2].Weight = 3
		}
		first := fixture.Build(spec, nodes)
		for _, key := range workload.Keys(1, 20, 8) {
			p, rest := first, slices.Clone(nodes)
			for rank, node := range first.(strategies.Copier).AppendCopies(nil, key, 6) {
				if got := p.Locate(key); got != node {
					t.Fatalf("%s: copy %d of %s is on node %d, but node %d inherits it", spec, rank, key, node, got)
				}
				rest[node].State = strategies.Down
				p = fixture.Must(p.Update(rest))
			}
		}
	}
}

func TestMultiprobeSharesMatchKeys(t *testing.T) {
	for _, spec := range []string{"multiprobe", "multiprobe:probes=2"} {
		p := fixture.Build(spec, fixture.Caches(20))
		exact, counted := space.Balance(p), measure.Given(workload.Sample(1, 300_000)).Balance(p)
		for i, share := range exact.Shares {
			fixture.Near(t, spec+" share", counted.Shares[i], share, 4*math.Sqrt(share/300_000))
		}
	}
}
