package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// A Need is an ability that a strategy must have.
type Need string

// Needs returns the values of --need.
func Needs() []Need { return []Need{"weights", "remove-any", "copies", "order-free"} }

func (n Need) metBy(t strategies.Traits) (ok bool, lack string) {
	i := slices.Index(Needs(), n)
	return []bool{t.Weights, t.RemoveAny, t.Copies, t.OrderFree}[i], []string{
		"it cannot honour unequal weights", "removing a node from the middle moves keys between the others",
		"it has no order of further nodes for copies", "it depends on the order of the list",
	}[i]
}

// The tolerances of a recommendation.
const (
	movementSlack = 2.0   // times the minimum
	movementFloor = 0.005 // of the load, above the minimum, which is too little to matter
	peakSlack     = 0.02  // above the best
	timeSlack     = 10.0  // times the best
)

// Recommend chooses a row by its figures over the hash space, so that the luck of some keys plays no part. Each rule
// narrows the field, unless it would leave nobody: all load served; little movement; a peak near the best; a lookup
// that is not slow; no state to hand out; and then the fastest lookup. The reason is a sentence.
func Recommend(rows []Row) (Row, string) {
	field, merits := slices.Clone(rows), []string{}
	narrow := func(merit string, keep func(Row) bool) {
		if kept := slices.DeleteFunc(slices.Clone(field), func(r Row) bool { return !keep(r) }); len(kept) > 0 {
			if field = kept; merit != "" {
				merits = append(merits, merit)
			}
		}
	}
	narrow("", func(r Row) bool { return r.Space.Balance.Unserved() < movementFloor })
	narrow("move little more than they must", func(r Row) bool {
		t := r.Strategy.Traits()
		return (t.Minimal || t.RemoveAny) && modest(r.Space.OnAdd) && modest(r.Space.OnRemove)
	})
	best := truePeak(slices.MinFunc(field, func(a, b Row) int { return cmp.Compare(truePeak(a), truePeak(b)) }))
	narrow(fmt.Sprintf("peak at %s or less over the hash space", text.Target(math.Ceil(100*(best+peakSlack)-1e-6)/100)),
		func(r Row) bool { return truePeak(r) <= best+peakSlack })
	byTime := func(a, b Row) int { return cmp.Compare(a.Lookup.Value, b.Lookup.Value) }
	fastest := slices.MinFunc(field, byTime).Lookup.Value
	narrow("", func(r Row) bool { return r.Lookup.Value <= timeSlack*fastest })
	narrow("need nothing but the node list", func(r Row) bool { return r.Strategy.Traits().HistoryFree })
	choice := slices.MinFunc(field, byTime)
	reason := fmt.Sprintf("Use %s: at %s a lookup, it is the fastest of those here that %s.", catalog.Shorten(choice.Strategy), text.Nanos(choice.Lookup.Value), text.List(merits, 3))
	if !modest(choice.Space.OnAdd) || !modest(choice.Space.OnRemove) {
		reason += " But it moves more than twice the minimum when the cluster changes."
	}
	return choice, reason
}

func modest(m measure.Movement) bool {
	return !(m.Moved > max(movementSlack*m.Minimum, m.Minimum+movementFloor)+3*m.Noise)
}

// truePeak takes a strategy at its word that it is even, where a sample cannot tell otherwise.
func truePeak(r Row) float64 {
	if b := r.Space.Balance; b.Method == measure.Sampled && r.Strategy.Traits().Even && b.Stddev < 5*b.Noise {
		return 1
	}
	return r.Space.Balance.Peak
}
