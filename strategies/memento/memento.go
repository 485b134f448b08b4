// Package memento is MementoHash (Coluzzi and others, 2023, arXiv:2306.09783).
//
// It is jump consistent hash that remembers removals, so that any node may leave. A key that lands on a removed
// bucket is rehashed among those that were live just after the removal. All clients must see the same changes in the
// same order.
package memento

import (
	"slices"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/bucket"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
	"github.com/ringlab-suite/ringlab/strategies/internal/table"
)

// New returns the strategy "memento" at its defaults.
func New() strategies.Tunable {
	return spec.HashOnly(spec.Definition[hashes.Hash]{
		Name:   "memento",
		Traits: strategies.Traits{Even: true, RemoveAny: true, Minimal: true},
		Build: func(hash hashes.Hash, r roster.Roster) (strategies.Placement, error) {
			return &placement{r, hash.Sum, table.Entries(r.Up()), nil}, nil
		},
	}).Strategy()
}

type placement struct {
	roster.Roster
	hash    func([]byte) uint64
	buckets []int32 // a node or, negated, how many buckets were live just after this one was removed
	removed []int32 // a stack
}

func (p *placement) Locate(key []byte) int {
	h := p.hash(key)
	b := int32(bucket.Jump(h, len(p.buckets)))
	for p.buckets[b] < 0 {
		live := -p.buckets[b]
		// Only a bucket that was already gone then stands for its replacement. Following the later ones too would
		// skew the load.
		for b = bucket.Draw(h, int(b), live); -p.buckets[b] >= live; {
			b = -p.buckets[b]
		}
	}
	return int(p.buckets[b])
}

func (p *placement) Update(nodes []strategies.Node) (strategies.Placement, error) {
	change, err := p.Change(nodes)
	if err != nil || change.Afresh {
		return p.Roster.Update(nodes)
	}
	buckets, vacated := change.Reseat(p.buckets)
	removed := slices.Clone(p.removed)
	for _, b := range vacated {
		if len(removed) == 0 && int(b) == len(buckets)-1 {
			buckets = buckets[:b]
			continue
		}
		removed = append(removed, b)
		buckets[b] = -int32(len(buckets) - len(removed))
	}
	for _, node := range change.Joined {
		if last := len(removed) - 1; last >= 0 {
			buckets[removed[last]], removed = int32(node), removed[:last]
		} else {
			buckets = append(buckets, int32(node))
		}
	}
	return &placement{change.Next, p.hash, buckets, removed}, nil
}
