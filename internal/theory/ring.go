// Package theory holds the laws of a ring with an ideal hash.
//
// The shares of such a ring are Dirichlet, with each node's point count as its parameter. So one node's share is
// Beta(V, (N−1)V), and the mean of stddev² is (N−1)/(NV+1).
package theory

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// A group is some nodes that are alike.
type group struct {
	count        int
	points, fair float64 // of each
}

// A Ring is the law of the shares of one cluster.
type Ring struct {
	groups []group
	nodes  int
	points float64
}

// Points returns the points of a node: vnodes × weight, rounded to the nearest and at least one.
func Points(vnodes int, weight float64) float64 { return max(1, math.Round(float64(vnodes)*weight)) }

// Equal returns the weights of n equal nodes.
func Equal(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// NewRing returns the law for nodes of the given weights.
func NewRing(weights []float64, vnodes int) Ring {
	// In a large cluster, weights within 0.3% are averaged. The error is of second order, and 10,000 distinct
	// weights then cost no more than a few hundred.
	tolerance := 0.0
	if len(weights) > 256 {
		tolerance = 0.003
	}
	r := Ring{nodes: len(weights)}
	var total, firstWeight, firstPoints float64
	for _, w := range slices.Sorted(slices.Values(weights)) {
		points := Points(vnodes, w)
		if r.groups == nil || w > firstWeight*(1+tolerance) || points > firstPoints*(1+tolerance) {
			r.groups, firstWeight, firstPoints = append(r.groups, group{}), w, points
		}
		g := &r.groups[len(r.groups)-1]
		g.count, g.points, g.fair = g.count+1, g.points+points, g.fair+w
		total, r.points = total+w, r.points+points
	}
	for i := range r.groups {
		g := &r.groups[i]
		g.points, g.fair = g.points/float64(g.count), g.fair/float64(g.count)/total
	}
	return r
}

// TotalPoints returns the points of all the nodes.
func (r Ring) TotalPoints() float64 { return r.points }

// MeanSquare returns the mean of stddev². Where points follow weights exactly it is A/(points+1), with A the mean
// of 1/fair share − 1.
func (r Ring) MeanSquare() float64 {
	sum := 0.0
	for _, g := range r.groups {
		p := g.points / r.points
		sum += float64(g.count) * ((p-g.fair)*(p-g.fair) + p*(1-p)/(r.points+1)) / (g.fair * g.fair)
	}
	return sum / float64(r.nodes)
}

// Draw returns the stddev, peak and min of one random cluster.
func (r Ring) Draw(random *rand.Rand) (stddev, peak, least float64) {
	// With x a node's gamma variable over its fair share, its ratio is x/total.
	var total, sum, squares float64
	least = math.Inf(1)
	for _, g := range r.groups {
		gamma := distuv.Gamma{Alpha: g.points, Beta: 1, Src: random}
		for range g.count {
			v := gamma.Rand()
			x := v / g.fair
			total, sum, squares, peak, least = total+v, sum+x, squares+x*x, max(peak, x), min(least, x)
		}
	}
	n := float64(r.nodes)
	return math.Sqrt(max(0, squares/(n*total*total)-2*sum/(n*total)+1)), peak / total, least / total
}

// BetaCDF returns the probability that Beta(a, b) is at most x.
func BetaCDF(a, b, x float64) float64 {
	switch {
	case x <= 0:
		return 0
	case x >= 1:
		return 1
	case b <= 0:
		return 0
	case min(a, b) > 2000:
		// Paulson's normal form, good to about 1e-6 here, where the continued fraction may not converge.
		root, ca, cb := math.Cbrt(x*b/((1-x)*a)), 1/(9*a), 1/(9*b)
		return distuv.UnitNormal.CDF(((1-cb)*root - (1 - ca)) / math.Sqrt(cb*root*root+ca))
	case b > 1e7:
		return mathext.GammaIncReg(a, -(b+(a-1)/2)*math.Log1p(-x))
	case a > 1e7:
		return 1 - BetaCDF(b, a, 1-x)
	}
	return mathext.RegIncBeta(a, b, x)
}

// Quantile returns where a distribution function of a value from low upwards reaches p.
func Quantile(cdf func(float64) float64, low, p float64) float64 {
	width := 1.0 / 16
	for cdf(low+width) < p {
		low, width = low+width, 2*width
	}
	for range 18 {
		if width /= 2; cdf(low+width) < p {
			low += width
		}
	}
	return low + width
}
