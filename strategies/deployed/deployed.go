// Package deployed models how real systems place keys, bit for bit and quirks included. Each file holds one system,
// and names the version that it was checked against.
package deployed

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
)

type caveats []string

// Caveats implements strategies.Caveater.
func (c caveats) Caveats() []string { return c }

// plainRing is a system whose points are just those of its circle.
type plainRing struct {
	*circle.Circle
	caveats
}

// A derivedRing is a system with a further rule on top of its points. The circle holds the outcome of that rule.
type derivedRing struct {
	plainRing
	points  circle.Points
	keyless func(key []byte) bool // reports a key that the system does not hash
	spare   int                   // gets such a key
}

func (d derivedRing) Locate(key []byte) int {
	if d.keyless(key) {
		return d.spare
	}
	return d.Circle.Locate(key)
}

func (d derivedRing) Points() iter.Seq2[uint64, int] { return d.points.All() }

// having returns the indexes of the nodes in any of some states, in list order.
func having(r roster.Roster, states ...strategies.State) (indexes []int) {
	for i, n := range r.Nodes() {
		if slices.Contains(states, n.State) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// members returns the nodes of a system that does not notice a failure.
func members(r roster.Roster) []int { return having(r, strategies.Up, strategies.Down) }

// rotation returns the owner of a key that goes round robin, which is fixed only if there is no choice.
func rotation(r roster.Roster) int {
	candidates := r.Up()
	if len(candidates) == 0 {
		candidates = having(r, strategies.Backup)
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return strategies.NoOwner
}

// ifDown returns a caveat if any node is down.
func ifDown(r roster.Roster, caveat string) caveats {
	if having(r, strategies.Down) == nil {
		return nil
	}
	return caveats{caveat}
}

// ifWeighted returns a caveat if the weights differ.
func ifWeighted(r roster.Roster, system string) caveats {
	if r.EqualWeights(r.Up()) {
		return nil
	}
	return caveats{system + " ignores weights."}
}

// wholeWeights returns the total weight of some nodes, and refuses any weight that a system's config cannot hold.
func wholeWeights(r roster.Roster, nodes []int, limit float64) (total float64, err error) {
	for _, i := range nodes {
		if w := r.Weight(i); w != math.Trunc(w) || w > limit {
			return 0, roster.Unsupported(fmt.Sprintf("node %q has weight %g, and the system takes whole numbers up to the limit of %.0f; scale the weights",
				r.Nodes()[i].Name, w, limit))
		}
		total += r.Weight(i)
	}
	return total, nil
}

// weightKnob is for systems whose points follow absolute weights. It multiplies the smallest whole weights that are
// in the same proportion.
func weightKnob(limit int) func(strategies.Tunable) strategies.Knob {
	return func(s strategies.Tunable) strategies.Knob {
		turn := func(nodes []strategies.Node, factor int) (strategies.Strategy, []strategies.Node, error) {
			divisor := 0.0
			for _, n := range nodes {
				for rest := n.EffectiveWeight(); n.State == strategies.Up && rest > 0; {
					divisor, rest = rest, math.Mod(divisor, rest)
				}
			}
			nodes = slices.Clone(nodes)
			for i, n := range nodes {
				if n.State == strategies.Up {
					nodes[i].Weight = n.EffectiveWeight() / divisor * float64(factor)
				}
			}
			return s, nodes, nil
		}
		return strategies.Knob{Setting: strategies.WeightMultiplier, Step: 1, Max: limit, Turn: turn}
	}
}

// tagged returns the part of a key between the first opening byte and the next closing one, or the whole key if
// there is no such part or it is empty.
func tagged(key []byte, opening, closing byte) []byte {
	if start := bytes.IndexByte(key, opening) + 1; start > 0 {
		if length := bytes.IndexByte(key[start:], closing); length > 0 {
			return key[start : start+length]
		}
	}
	return key
}
