// Package anchor is AnchorHash (Mendelson and others, 2018, arXiv:1812.09674).
//
// A key hashes to one of a fixed number of buckets. If that has been removed, the key is rehashed among the buckets
// that were live just after the removal. All clients must see the same changes in the same order.
package anchor

import (
	"slices"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/bucket"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// New returns the strategy "anchor" at its defaults.
func New() strategies.Tunable {
	return bucket.Define(spec.Definition[bucket.Bounded]{
		Name:   "anchor",
		Traits: strategies.Traits{Even: true, RemoveAny: true, Minimal: true},
		Build:  build,
	})
}

// The paper's names are in brackets.
type placement struct {
	roster.Roster
	config    bucket.Bounded
	liveAfter []int32 // [A] 0 for a live bucket, or how many were live just after it left
	successor []int32 // [K] the bucket that took its place
	packed    []int32 // [W] the live buckets first
	place     []int32 // [L] where it is in packed
	removed   []int32 // [R] a stack
	owners    []int32
}

func build(c bucket.Bounded, r roster.Roster) (strategies.Placement, error) {
	if err := c.Admit(r); err != nil {
		return nil, err
	}
	identity := make([]int32, c.Capacity)
	for b := range identity {
		identity[b] = int32(b)
	}
	p := &placement{
		r, c, slices.Clone(identity), slices.Clone(identity), slices.Clone(identity), slices.Clone(identity),
		identity, slices.Repeat([]int32{strategies.NoOwner}, c.Capacity),
	}
	slices.Reverse(p.removed)
	p.add(r.Up())
	return p, nil
}

func (p *placement) live() int32 { return int32(p.config.Capacity - len(p.removed)) }

func (p *placement) add(nodes []int) {
	for _, node := range nodes {
		n, b := p.live(), p.removed[len(p.removed)-1]
		p.removed = p.removed[:len(p.removed)-1]
		p.place[p.packed[n]], p.packed[p.place[b]] = n, b
		p.liveAfter[b], p.successor[b], p.owners[b] = 0, b, int32(node)
	}
}

func (p *placement) remove(b int32) {
	p.removed = append(p.removed, b)
	last := p.packed[p.live()]
	p.packed[p.place[b]], p.place[last] = last, p.place[b]
	p.liveAfter[b], p.successor[b] = p.live(), last
}

func (p *placement) Locate(key []byte) int {
	h := p.config.Hash.Sum(key)
	b := bucket.Draw(h, 0, int32(len(p.owners)))
	for n := p.liveAfter[b]; n > 0; n = p.liveAfter[b] {
		for b = bucket.Draw(h, int(b)+1, n); p.liveAfter[b] >= n; {
			b = p.successor[b]
		}
	}
	return int(p.owners[b])
}

func (p *placement) Update(nodes []strategies.Node) (strategies.Placement, error) {
	change, err := p.Change(nodes)
	if err != nil || change.Afresh {
		return p.Roster.Update(nodes)
	}
	if err := p.config.Admit(change.Next); err != nil {
		return nil, err
	}
	owners, vacated := change.Reseat(p.owners)
	next := &placement{
		change.Next, p.config, slices.Clone(p.liveAfter), slices.Clone(p.successor), slices.Clone(p.packed),
		slices.Clone(p.place), slices.Clone(p.removed), owners,
	}
	for _, b := range vacated {
		next.remove(b)
	}
	next.add(change.Joined)
	return next, nil
}
