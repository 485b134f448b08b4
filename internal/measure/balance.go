package measure

import (
	"math"

	"github.com/ringlab-suite/ringlab/strategies"
)

// Balance is how evenly a placement spreads load. Stddev, Peak and Min are over the nodes that are up.
type Balance struct {
	Method       Method
	Shares, Fair []float64
	Unowned      float64 // the share with no fixed owner
	Stddev       float64 // root mean square of ratio − 1
	Peak, Min    float64
	Samples      int     // keys, if Sampled
	Noise        float64 // if Sampled, the stddev that a perfectly even placement would show
}

// Ratio returns node i's share over its fair share, or NaN if it has none.
func (b Balance) Ratio(i int) float64 {
	if b.Fair[i] == 0 {
		return math.NaN()
	}
	return b.Shares[i] / b.Fair[i]
}

// Unserved returns the share that has no fixed owner, or one that is not up.
func (b Balance) Unserved() float64 {
	share := b.Unowned
	for i, fair := range b.Fair {
		if fair == 0 {
			share += b.Shares[i]
		}
	}
	return share
}

// Busiest returns the index of the node with the peak, or NoOwner if none is up.
func (b Balance) Busiest() int {
	busiest := strategies.NoOwner
	for i, fair := range b.Fair {
		if fair > 0 && (busiest == strategies.NoOwner || b.Ratio(i) > b.Ratio(busiest)) {
			busiest = i
		}
	}
	return busiest
}

// Balance measures a placement.
func (s Source) Balance(p strategies.Placement) Balance {
	loads := NewLoads(p, s.copies)
	if s.method == Sampled && loads.addHashSpace() {
		return loads.Balance(Exact)
	}
	n := 0
	for key, load := range s.keys {
		loads.Add(key, load)
		n++
	}
	b := loads.Balance(s.method)
	if s.method == Sampled {
		b.Samples, b.Noise = n, math.Sqrt(Scatter(b.Fair, s.copies)/float64(n))
	}
	return b
}

// IsExact reports whether the balance of a placement's hash space needs no keys.
func IsExact(p strategies.Placement, copies int) bool {
	switch p.(type) {
	case strategies.RangeCopier:
		return true
	case strategies.Ranger, strategies.Sharer:
		return copies <= 1
	}
	return false
}

// Scatter returns A, the mean of 1/(copies × fair share) − 1. Keys placed at random, with popularities p, add A·Σp²
// to the expected square of stddev.
func Scatter(fair []float64, copies int) float64 {
	sum, up := 0.0, 0.0
	for _, f := range fair {
		if f > 0 {
			sum += max(0, 1/(float64(copies)*f)-1)
			up++
		}
	}
	return sum / max(up, 1)
}

// Loads adds up what each node of a placement is given.
type Loads struct {
	p      strategies.Placement
	copies int
	loads  []float64 // at index owner+1, so that NoOwner comes first
	buffer []int
}

// NewLoads returns empty loads. Past one copy, the placement must be a strategies.Copier.
func NewLoads(p strategies.Placement, copies int) *Loads {
	return &Loads{p: p, copies: copies, loads: make([]float64, len(p.Nodes())+1)}
}

// Give adds load to a node, or to NoOwner.
func (l *Loads) Give(owner int, load float64) { l.loads[owner+1] += load }

// Add places one key.
func (l *Loads) Add(key []byte, load float64) {
	if l.copies <= 1 {
		l.Give(l.p.Locate(key), load)
		return
	}
	l.split(l.p.(strategies.Copier).AppendCopies(l.buffer[:0], key, l.copies), load)
}

func (l *Loads) split(nodes []int, load float64) {
	l.buffer = nodes
	if len(nodes) == 0 {
		l.loads[0] += load
	}
	for _, node := range nodes {
		l.loads[node+1] += load / float64(len(nodes))
	}
}

func (l *Loads) addHashSpace() bool {
	if !IsExact(l.p, l.copies) {
		return false
	}
	if copier, ok := l.p.(strategies.RangeCopier); ok && l.copies > 1 {
		fractions(copier, func(last uint64, _ int, fraction float64) {
			l.split(copier.AppendCopiesAt(l.buffer[:0], last, l.copies), fraction)
		})
	} else if ranger, ok := l.p.(strategies.Ranger); ok {
		fractions(ranger, func(_ uint64, owner int, fraction float64) { l.loads[owner+1] += fraction })
	} else {
		copy(l.loads[1:], l.p.(strategies.Sharer).Shares())
	}
	return true
}

// Balance summarises the loads so far.
func (l *Loads) Balance(method Method) Balance {
	return Summarise(method, l.loads[1:], l.loads[0], FairShares(l.p.Nodes()))
}

// Summarise returns the balance of loads in any unit.
func Summarise(method Method, loads []float64, unowned float64, fair []float64) Balance {
	total := unowned
	for _, load := range loads {
		total += load
	}
	total = max(total, math.SmallestNonzeroFloat64)
	b := Balance{Method: method, Shares: make([]float64, len(loads)), Fair: fair, Unowned: unowned / total}
	up := 0.0
	for i, load := range loads {
		b.Shares[i] = load / total
		if fair[i] == 0 {
			continue
		}
		ratio := b.Ratio(i)
		if math.Abs(ratio-1) < roundoff {
			ratio = 1
		}
		if up++; up == 1 || ratio < b.Min {
			b.Min = ratio
		}
		b.Peak = max(b.Peak, ratio)
		b.Stddev += (ratio - 1) * (ratio - 1)
	}
	b.Stddev = math.Sqrt(b.Stddev / max(up, 1))
	return b
}

// roundoff is the relative difference below which two figures count as equal, so that a perfectly even placement
// shows a peak of 1 rather than 1.0000000000000002.
const roundoff = 1e-11
