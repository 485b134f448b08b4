package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/strategies"
)

// Movement is what a change of placement moves, as fractions of the load.
type Movement struct {
	Method   Method
	Moved    float64 // changes its owner's name
	Minimum  float64 // what a perfectly even placement must move
	Needless float64 // moves between two nodes that both stay as they were
	Donors   int     // nodes that give up any load
	Noise    float64 // if Sampled, the standard error of Moved
}

// Exceeds reports whether more than a limit moves, rounding aside.
func (m Movement) Exceeds(limit float64) bool { return m.Moved > limit*(1+roundoff) }

// Include makes m, the mean of n−1 movements, the mean of those and one more. They may share their keys, so the
// noise is averaged too.
func (m *Movement) Include(next Movement, n int) {
	m.Method = next.Method
	m.Moved += (next.Moved - m.Moved) / float64(n)
	m.Minimum += (next.Minimum - m.Minimum) / float64(n)
	m.Needless += (next.Needless - m.Needless) / float64(n)
	m.Noise += (next.Noise - m.Noise) / float64(n)
}

// A Flow is load that goes from an index of the old nodes to an index of the new. Either may be NoOwner.
type Flow struct {
	From, To int
	Share    float64
}

// A Ledger adds up where load was and where it goes.
type Ledger struct {
	before, after strategies.Placement
	// These are indexed by owner+1, so that NoOwner comes first.
	same             []int  // an old owner's index among the new, or gone
	stays, stayed    []bool // by old and by new index
	gave             []bool
	flows            map[[2]int32]float64
	total            float64
	moved, needless  float64
	minimum, samples float64
}

const gone = -2

// NewLedger returns an empty ledger of the change from one placement to another.
func NewLedger(before, after strategies.Placement) *Ledger {
	old, now := before.Nodes(), after.Nodes()
	l := &Ledger{
		before: before, after: after, same: make([]int, len(old)+1),
		stays: make([]bool, len(old)+1), gave: make([]bool, len(old)+1), stayed: make([]bool, len(now)+1),
	}
	index := make(map[string]int, len(now))
	for j := range now {
		index[now[j].Name] = j
	}
	l.same[0] = strategies.NoOwner
	gains, fairBefore := FairShares(now), FairShares(old)
	growth := make([]float64, len(old)) // of the weight, for a node that is up on both sides
	for i := range old {
		j, ok := index[old[i].Name]
		if !ok {
			l.same[i+1] = gone
			continue
		}
		l.same[i+1] = j
		gains[j] -= fairBefore[i]
		if old[i].State == strategies.Up && now[j].State == strategies.Up {
			growth[i] = now[j].EffectiveWeight() / old[i].EffectiveWeight()
		}
	}
	for _, gain := range gains {
		if gain > 1e-15 {
			l.minimum += gain
		}
	}
	scale := slices.Max(growth)
	alike := !slices.ContainsFunc(growth, func(g float64) bool { return g > 0 && g < scale*(1-roundoff) })
	for i, g := range growth {
		if g == 1 || g > 0 && alike {
			l.stays[i+1], l.stayed[l.same[i+1]+1] = true, true
		}
	}
	return l
}

// WithFlows makes the ledger remember each flow, and returns it.
func (l *Ledger) WithFlows() *Ledger {
	l.flows = map[[2]int32]float64{}
	return l
}

// Stays reports whether an old node is up on both sides with its weight unchanged, or scaled like all the others.
func (l *Ledger) Stays(old int) bool { return l.stays[old+1] }

// NewIndex returns the index among the new nodes of an old node that Stays.
func (l *Ledger) NewIndex(old int) int { return l.same[old+1] }

// Add records load that belonged to one owner and now belongs to another, and reports whether that is a move.
func (l *Ledger) Add(from, to int, load float64) bool {
	l.total += load
	if l.same[from+1] == to {
		return false
	}
	if load > 0 {
		l.moved += load
		l.gave[from+1] = true
		if l.stays[from+1] && l.stayed[to+1] {
			l.needless += load
		}
		if l.flows != nil {
			l.flows[[2]int32{int32(from), int32(to)}] += load
		}
	}
	return true
}

// Movement summarises the ledger.
func (l *Ledger) Movement(method Method) Movement {
	m := Movement{Method: method, Minimum: l.minimum}
	if l.total > 0 {
		m.Moved, m.Needless = l.moved/l.total, l.needless/l.total
	}
	for _, gave := range l.gave[1:] {
		if gave {
			m.Donors++
		}
	}
	if method == Sampled {
		m.Noise = math.Sqrt(m.Moved * (1 - m.Moved) / l.samples)
	}
	return m
}

// Flows returns the remembered flows, largest first.
func (l *Ledger) Flows() []Flow {
	flows := make([]Flow, 0, len(l.flows))
	for pair, load := range l.flows {
		flows = append(flows, Flow{int(pair[0]), int(pair[1]), load / l.total})
	}
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), a.From-b.From, a.To-b.To)
	})
	return flows
}

// Movement measures the change from one placement to another.
func (s Source) Movement(before, after strategies.Placement) Movement {
	return s.Fill(NewLedger(before, after))
}

// Fill adds the source's demand to an empty ledger, and summarises it.
func (s Source) Fill(l *Ledger) Movement {
	if s.method == Sampled && l.addHashSpace() {
		return l.Movement(Exact)
	}
	for key, load := range s.keys {
		l.Add(l.before.Locate(key), l.after.Locate(key), load)
		l.samples++
	}
	return l.Movement(s.method)
}
