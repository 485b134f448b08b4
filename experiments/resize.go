package experiments

import (
	"cmp"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/strategies"
)

// A resize is a change of membership.
type resize string

const (
	addOne       resize = "add one"
	removeFirst  resize = "remove the first"
	removeMiddle resize = "remove a middle one"
	removeLast   resize = "remove the last"
	growAFifth   resize = "grow by 20%"
	double       resize = "double"
)

// size returns how many of n nodes there are afterwards.
func (r resize) size(n int) int {
	switch r {
	case addOne:
		return n + 1
	case growAFifth:
		return n + (n+4)/5
	case double:
		return 2 * n
	default:
		return n - 1
	}
}

// apply returns the list after the change to a contender's cluster of n nodes.
func (r resize) apply(who contender, seed uint64, n int) []strategies.Node {
	switch r {
	case removeFirst:
		return who.cluster(seed, n)[1:]
	case removeMiddle:
		return slices.Delete(who.cluster(seed, n), n/2, n/2+1)
	default:
		return who.cluster(seed, r.size(n))
	}
}

// measure makes the change to the placement of a cluster.
func (r resize) measure(who contender, p strategies.Placement, seed uint64, keys int) (measure.Movement, error) {
	after, err := p.Update(r.apply(who, seed, len(p.Nodes())))
	if err != nil {
		return measure.Movement{}, err
	}
	return measure.HashSpace(seed, keys).Movement(p, after), nil
}

const (
	onAdd    metric = "_on_add"
	onRemove metric = "_on_remove"
)

// recordChanges measures a cluster, and then it with a node added and with a middle one removed.
func recordChanges[S comparable](l *lab, t *trial[S]) error {
	p, err := t.build()
	if err != nil {
		return err
	}
	t.recordBalance(measure.HashSpace(t.seed, l.sampleKeys()).Balance(p))
	added, errAdding := addOne.measure(t.who, p, t.seed, l.movementKeys())
	removed, errRemoving := removeMiddle.measure(t.who, p, t.seed, l.movementKeys())
	t.recordMovement(added, onAdd)
	t.recordMovement(removed, onRemove)
	return cmp.Or(errAdding, errRemoving)
}
