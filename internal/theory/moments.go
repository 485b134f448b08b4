package theory

import (
	"math"
	"math/big"
)

// The moments of Q = Σ (share/fair − 1)² are exact. A Dirichlet's mixed moment is Π (points)ₖ / (total)_Σk in rising
// factorials, so E[e^(tQ)] is the product over the nodes of a series in t and z, with zᵐ then read as 1/(total)ₘ.
// The terms cancel to dozens of digits, hence the wide floats.

const order = 4

// A series holds the coefficient of tᵏzʲ at [k][j], for j up to 2k.
type series [order + 1][2*order + 1]*big.Float

func wide(v float64) *big.Float { return new(big.Float).SetPrec(320).SetFloat64(v) }

func times(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }

func newSeries() (s series) {
	for k := range s {
		for j := range 2*k + 1 {
			s[k][j] = wide(0)
		}
	}
	return s
}

func (s series) times(other series) series {
	product, term := newSeries(), wide(0)
	for k := range s {
		for l := range len(s) - k {
			for i := range 2*k + 1 {
				for j := range 2*l + 1 {
					sum := product[k+l][i+j]
					sum.Add(sum, term.Mul(s[k][i], other[l][j]))
				}
			}
		}
	}
	return product
}

// series returns one node's factor: Σₖ tᵏ/k! · Σⱼ C(2k, j) · (−z/fair)ʲ · (points)ⱼ.
func (g group) series() series {
	s, factorial := newSeries(), 1.0
	for k := range s {
		factorial *= float64(max(k, 1))
		term := wide(1)
		term.Quo(term, wide(factorial))
		for j := range 2*k + 1 {
			s[k][j].Set(term)
			term.Mul(term, rising(g.points, j)).Mul(term, wide(float64(j-2*k))).Quo(term, times(wide(g.fair), wide(float64(j+1))))
		}
	}
	return s
}

// rising returns factor j of a rising factorial.
func rising(base float64, j int) *big.Float { return wide(0).Add(wide(base), wide(float64(j))) }

// squareMoments returns the mean, variance, skew and kurtosis of nodes × stddev².
func (r Ring) squareMoments() (mean, variance, skew, kurtosis float64) {
	all, points := newSeries(), wide(0)
	all[0][0].SetInt64(1)
	for _, g := range r.groups {
		points.Add(points, times(wide(g.points), wide(float64(g.count))))
		power := g.series()
		for n := g.count; n > 0; n /= 2 {
			if n%2 == 1 {
				all = all.times(power)
			}
			if n > 1 {
				power = power.times(power)
			}
		}
	}
	var moments [order + 1]*big.Float
	factorial := 1.0
	for k := range moments {
		factorial *= float64(max(k, 1))
		sum, divisor := wide(0), wide(1)
		for j := range 2*k + 1 {
			sum.Add(sum, wide(0).Quo(all[k][j], divisor))
			divisor.Mul(divisor, wide(0).Add(points, wide(float64(j))))
		}
		moments[k] = times(sum, wide(factorial))
	}
	// Repeated differences turn raw moments into central ones.
	centre := wide(0).Set(moments[1])
	for i := 1; i <= order; i++ {
		for k := order; k >= i; k-- {
			moments[k].Sub(moments[k], times(centre, moments[k-1]))
		}
	}
	narrow := func(f *big.Float) float64 { v, _ := f.Float64(); return v }
	variance = narrow(moments[2])
	return narrow(centre), variance, narrow(moments[3]) / math.Pow(variance, 1.5), narrow(moments[4]) / (variance * variance)
}
