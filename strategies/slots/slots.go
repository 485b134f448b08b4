// Package slots maps a key to one of a fixed number of slots, and keeps a table of who holds each.
//
// A change gives every node a quota by its weight, and moves slots only from nodes above their quota to nodes below
// it. The table depends on history, so it has to be distributed.
package slots

import (
	"fmt"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/queue"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
	"github.com/ringlab-suite/ringlab/strategies/internal/table"
)

type config struct {
	slots int
	hash  hashes.Hash
}

// New returns the strategy "slots" at its defaults.
func New() strategies.Tunable {
	return spec.Definition[config]{
		Name:     "slots",
		Traits:   strategies.Traits{Weights: true, RemoveAny: true, Minimal: true},
		Defaults: config{16384, hashes.Default()},
		Options: []spec.Option[config]{
			spec.Int("slots", "entries in the table; 100 a node keep the peak within 1%", 1, strategies.MaxPoints, func(c *config) *int { return &c.slots }),
			spec.Hash(func(c *config) *hashes.Hash { return &c.hash }),
		},
		Build: func(c config, r roster.Roster) (strategies.Placement, error) {
			return c.rebalance(r, slices.Repeat([]int32{strategies.NoOwner}, c.slots))
		},
	}.Strategy()
}

type placement struct {
	*table.Table
	config config
}

func (p placement) Update(nodes []strategies.Node) (strategies.Placement, error) {
	change, err := p.Change(nodes)
	if err != nil {
		return nil, err
	}
	owners, _ := change.Reseat(p.Owners())
	return p.config.rebalance(change.Next, owners)
}

func (c config) rebalance(r roster.Roster, owners []int32) (strategies.Placement, error) {
	up := r.Up()
	if len(up) > c.slots {
		return nil, roster.Unsupported(fmt.Sprintf("%d nodes do not fit %d slots; raise the option slots", len(up), c.slots))
	}
	held := make([]int, len(r.Nodes()))
	for _, owner := range owners {
		if owner != strategies.NoOwner {
			held[owner]++
		}
	}
	quota, taker := apportion(r, c.slots, held), 0
	for slot, owner := range owners {
		if owner != strategies.NoOwner {
			if held[owner] <= quota[owner] {
				continue
			}
			held[owner]--
		}
		for held[taker] >= quota[taker] {
			taker++
		}
		owners[slot] = int32(taker)
		held[taker]++
	}
	return placement{table.New(r, c.hash, owners), c}, nil
}

// apportion shares out the slots by the Sainte-Laguë method. As with any divisor method, a change to one node moves
// all the others' quotas the same way, so no slot passes between them. A tie goes to the node that holds the slot.
func apportion(r roster.Roster, slots int, held []int) []int {
	up, total := r.Up(), 0.0
	for _, node := range up {
		total += r.Weight(node)
	}
	// Rounding gives each node at most half a slot too many, so these are sure; the rest go one at a time.
	quota, sure := make([]int, len(held)), float64(slots)-float64(len(up)+1)/2
	for _, node := range up {
		quota[node] = int(math.Round(sure * r.Weight(node) / total))
		slots -= quota[node]
	}
	claims := queue.New(up, func(a, b int) bool {
		if x, y := (float64(quota[a])+0.5)/r.Weight(a), (float64(quota[b])+0.5)/r.Weight(b); x != y {
			return x < y
		}
		if x, y := held[a] > quota[a], held[b] > quota[b]; x != y {
			return x
		}
		return a < b
	})
	for range slots {
		quota[*claims.Top()]++
		claims.Fix()
	}
	return quota
}
