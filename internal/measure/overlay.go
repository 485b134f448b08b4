package measure

import "github.com/ringlab-suite/ringlab/strategies"

// maxPeriod bounds the walk over two tables of different sizes. It covers mod-N up to 2,000 nodes.
const maxPeriod = 1 << 22

// Comparable reports whether the movement between two placements needs no keys.
func Comparable(before, after strategies.Placement) bool {
	a, okA := before.(strategies.Ranger)
	b, okB := after.(strategies.Ranger)
	return okA && okB && (a.Space() == b.Space() || period(a.Space(), b.Space()) > 0)
}

// period returns the least common multiple of two moduli of one hash: the run of hash values in which each possible
// pair of residues occurs once. It is 0 for other spaces, and past maxPeriod.
func period(a, b strategies.Space) uint64 {
	if !a.Modular || !b.Modular || a.Hash != b.Hash || max(a.Last, b.Last) >= maxPeriod {
		return 0
	}
	gcd, rest := a.Last+1, b.Last+1
	for rest > 0 {
		gcd, rest = rest, gcd%rest
	}
	if lcm := (a.Last + 1) / gcd * (b.Last + 1); lcm <= maxPeriod {
		return lcm
	}
	return 0
}

func (l *Ledger) addHashSpace() bool {
	if !Comparable(l.before, l.after) {
		return false
	}
	a, b := l.before.(strategies.Ranger), l.after.(strategies.Ranger)
	if a.Space() == b.Space() {
		l.overlay(a, b)
		return true
	}
	from, to := entries(a), entries(b)
	i, j := 0, 0
	for range period(a.Space(), b.Space()) {
		l.Add(from[i], to[j], 1)
		if i++; i == len(from) {
			i = 0
		}
		if j++; j == len(to) {
			j = 0
		}
	}
	return true
}

// overlay merges the ranges of two placements of one space.
func (l *Ledger) overlay(a, b strategies.Ranger) {
	n := 0
	for range a.Ranges() {
		n++
	}
	ends, owners := make([]uint64, 0, n), make([]int32, 0, n)
	for last, owner := range a.Ranges() {
		ends, owners = append(ends, last), append(owners, int32(owner))
	}
	i, first := 0, uint64(0)
	for last, to := range b.Ranges() {
		for ; ends[i] < last; i++ {
			l.Add(int(owners[i]), to, float64(ends[i]-first)+1)
			first = ends[i] + 1
		}
		l.Add(int(owners[i]), to, float64(last-first)+1)
		first = last + 1
		if ends[i] == last {
			i++
		}
	}
}

// entries returns the owner of each position of a small space.
func entries(r strategies.Ranger) []int {
	owners := make([]int, 0, r.Space().Last+1)
	for last, owner := range r.Ranges() {
		for uint64(len(owners)) <= last {
			owners = append(owners, owner)
		}
	}
	return owners
}
