// Package multiprobe is multi-probe consistent hashing (Appleton and O'Reilly, 2015, arXiv:1505.00062).
//
// Each node has one point. A key probes the ring several times, and goes to the point that follows a probe most
// closely. 1 + 1/ε probes give a peak of about 1 + ε, but a node behind a small gap still gets almost nothing.
package multiprobe

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/bucket"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

type config struct {
	probes int
	hash   hashes.Hash
}

// New returns the strategy "multiprobe" at its defaults.
func New() strategies.Tunable {
	return spec.Definition[config]{
		Name:     "multiprobe",
		Traits:   strategies.Traits{RemoveAny: true, Minimal: true, OrderFree: true, HistoryFree: true, Copies: true},
		Defaults: config{21, hashes.Default()},
		Options: []spec.Option[config]{
			spec.Int("probes", "probes for a key; the peak is about probes/(probes−1)", 1, 10_000, func(c *config) *int { return &c.probes }),
			spec.Hash(func(c *config) *hashes.Hash { return &c.hash }),
		},
		Build: config.build,
	}.Strategy()
}

type placement struct {
	roster.Roster
	config
	positions []uint64 // ascending, then a stop that no probe passes
	owners    []int
	// first holds the first point at or after each value of a position's top bits. With 8 to 16 values a point, it
	// is nearly always a probe's successor.
	first []int32
	shift uint
}

func (c config) build(r roster.Roster) (strategies.Placement, error) {
	up := r.ByName(r.Up())
	points, err := circle.NewPoints(float64(len(up)))
	if err != nil {
		return nil, err
	}
	for _, node := range up {
		points.Add(c.hash.Sum([]byte(r.Nodes()[node].Name))<<(64-c.hash.Bits), node)
	}
	points.Sort()
	width := bits.Len(uint(len(up))) + 3
	p := &placement{r, c, make([]uint64, 0, len(up)+1), up[:0], make([]int32, 1<<width), uint(64 - width)}
	for position, node := range points.All() {
		p.positions, p.owners = append(p.positions, position), append(p.owners, node)
	}
	p.positions = append(p.positions, math.MaxUint64)
	i := int32(0)
	for top := range p.first {
		for p.positions[i] < uint64(top)<<p.shift {
			i++
		}
		p.first[top] = i
	}
	return p, nil
}

func (p *placement) successor(probe uint64) int {
	i := int(p.first[probe>>(p.shift&63)])
	for p.positions[i] < probe {
		i++
	}
	return i & ((i - len(p.owners)) >> 63) // 0 at the stop
}

// closest is kept out of line so that the compiler may use conditional moves.
//
//go:noinline
func (p *placement) closest(stream bucket.Stream) (point int) {
	shortest := uint64(math.MaxUint64)
	for range p.probes {
		probe := stream.Next()
		i := p.successor(probe)
		if distance := p.positions[i] - probe; distance < shortest {
			point, shortest = i, distance
		}
	}
	return point
}

func (p *placement) Locate(key []byte) int {
	return p.owners[p.closest(bucket.Stream(p.hash.Sum(key)))]
}

// AppendCopies orders the nodes by their distance from the nearest probe: the order in which they would inherit the key.
func (p *placement) AppendCopies(dst []int, key []byte, n int) []int {
	type cursor struct {
		probe uint64
		point int
	}
	stream, cursors := bucket.Stream(p.hash.Sum(key)), make([]cursor, 0, 32)
	for range p.probes {
		probe := stream.Next()
		cursors = append(cursors, cursor{probe, p.successor(probe)})
	}
	for base := len(dst); len(dst)-base < min(n, len(p.owners)); {
		c := &cursors[0]
		for i := range cursors {
			if other := &cursors[i]; p.positions[other.point]-other.probe < p.positions[c.point]-c.probe {
				c = other
			}
		}
		if !slices.Contains(dst[base:], p.owners[c.point]) {
			dst = append(dst, p.owners[c.point])
		}
		c.point = (c.point + 1) % len(p.owners)
	}
	return dst
}

// Shares is exact for independent probes. With S(x) the length of ring that is more than x from its next point, a
// node's share is the integral of K·S(x)^(K−1) from 0 to its own gap; and S is linear between one gap and the next larger.
func (p *placement) Shares() []float64 {
	n := len(p.owners)
	gaps, order := make([]float64, n), make([]int, n)
	for i := range n {
		gaps[i], order[i] = float64(p.positions[i]-p.positions[(i+n-1)%n])/(1<<64), i
	}
	gaps[0] = 1 - float64(p.positions[n-1]-p.positions[0])/(1<<64)
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(gaps[a], gaps[b]) })
	shares := make([]float64, len(p.Nodes()))
	x, far, share := 0.0, 1.0, 0.0
	for rank, i := range order {
		open := float64(n - rank)
		next := max(0, far-open*(gaps[i]-x))
		share += (math.Pow(far, float64(p.probes)) - math.Pow(next, float64(p.probes))) / open
		shares[p.owners[i]], x, far = share, gaps[i], next
	}
	return shares
}
