package theory

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"
)

// StddevCDF returns the distribution function of stddev. It is exact for two nodes. For more it is the Pearson curve
// with the exact first four moments of stddev², which is close unless the nodes have very few points, or one light
// node outweighs the error of all the others.
func (r Ring) StddevCDF() func(float64) float64 {
	first, last := r.groups[0], r.groups[len(r.groups)-1]
	switch r.nodes {
	case 1:
		return func(float64) float64 { return 1 }
	case 2:
		return func(stddev float64) float64 {
			// The two shares miss their fair ones by the same amount.
			miss := stddev / math.Sqrt((1/(first.fair*first.fair)+1/(last.fair*last.fair))/2)
			return BetaCDF(first.points, last.points, first.fair+miss) - BetaCDF(first.points, last.points, first.fair-miss)
		}
	}
	mean, variance, skew, kurtosis := r.squareMoments()
	return func(stddev float64) float64 {
		return pearsonCDF(skew, kurtosis, (stddev*stddev*float64(r.nodes)-mean)/math.Sqrt(variance))
	}
}

// pearsonCDF is the distribution with mean 0, variance 1, and the given positive skew and kurtosis, whose density
// solves f'/f = −(d·z + c1)/(c0 + c1·z + c2·z²).
func pearsonCDF(skew, kurtosis, z float64) float64 {
	b1 := skew * skew
	d, c0, c1, c2 := 10*kurtosis-12*b1-18, 4*kurtosis-3*b1, skew*(kurtosis+3), 2*kurtosis-3*b1-6
	discriminant := c1*c1 - 4*c0*c2
	if math.Abs(c2) < 1e-6*b1 { // a gamma
		shape := 4 / b1
		return mathext.GammaIncReg(shape, max(0, shape+z*math.Sqrt(shape)))
	}
	if discriminant <= 0 { // type IV: with z = centre + scale·tan θ, the density of θ is cos^power θ · e^(pull·θ)
		centre, scale := -c1/(2*c2), max(math.Sqrt(-discriminant), 1e-9)/(2*c2)
		power, pull := d/c2-2, -(d*centre+c1)/(c2*scale)
		angle := func(z float64) float64 { return math.Atan((z - centre) / scale) }
		mode := math.Atan(pull / power)
		density := func(a float64) float64 { return math.Exp(power*math.Log(math.Cos(a)/math.Cos(mode)) + pull*(a-mode)) }
		at := angle(min(max(z, -11), 59))
		below, above := quad.Fixed(density, angle(-12), at, 200, nil, 0), quad.Fixed(density, at, angle(60), 200, nil, 0)
		return below / (below + above)
	}
	// The density is |z−near|^nearPower · |z−far|^farPower, and starts at near.
	near, far := -2*c0/(c1+math.Sqrt(discriminant)), -(c1+math.Sqrt(discriminant))/(2*c2)
	nearPower, farPower := -(d*near+c1)/(c2*(near-far)), -(d*far+c1)/(c2*(far-near))
	switch {
	case z <= near:
		return 0
	case c2 < 0: // a beta
		return BetaCDF(nearPower+1, farPower+1, (z-near)/(far-near))
	}
	return BetaCDF(nearPower+1, -nearPower-farPower-1, (z-near)/(z-far)) // a beta prime
}
