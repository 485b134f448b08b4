// Package lowest is an example of a strategy from outside ringlab: it imports only what any other module can.
//
// A key goes to the node whose name, hashed together with the key, is lowest.
package lowest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ringlab-suite/ringlab/strategies"
)

// Strategy is a strategies.Strategy.
type Strategy struct{}

func (Strategy) String() string { return "lowest" }

// Traits are what strategytest will hold it to.
func (Strategy) Traits() strategies.Traits {
	return strategies.Traits{Even: true, RemoveAny: true, Minimal: true, OrderFree: true, HistoryFree: true}
}

// Build checks the list and keeps a copy of it.
func (Strategy) Build(nodes []strategies.Node) (strategies.Placement, error) {
	if len(nodes) == 0 {
		return nil, errors.New("no nodes")
	}
	p, seen := placement{nodes: slices.Clone(nodes)}, map[string]bool{}
	for _, n := range nodes {
		switch w := n.EffectiveWeight(); {
		case seen[n.Name] || !(w > 0) || math.IsInf(w, 0):
			return nil, fmt.Errorf("node %q is repeated, or has a bad weight", n.Name)
		case w != nodes[0].EffectiveWeight():
			return nil, fmt.Errorf("unequal weights: %w", errors.ErrUnsupported)
		}
		seen[n.Name], p.seeds = true, append(p.seeds, xxh3.HashString(n.Name))
	}
	return p, nil
}

type placement struct {
	nodes []strategies.Node
	seeds []uint64
}

func (p placement) Nodes() []strategies.Node { return p.nodes }

func (placement) Update(nodes []strategies.Node) (strategies.Placement, error) {
	return Strategy{}.Build(nodes)
}

func (p placement) Locate(key []byte) int {
	owner, lowest := strategies.NoOwner, uint64(math.MaxUint64)
	for i, seed := range p.seeds {
		if h := xxh3.HashSeed(key, seed); h <= lowest && p.nodes[i].State == strategies.Up {
			owner, lowest = i, h
		}
	}
	return owner
}
