package theory

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// PeakAtMost returns the probability that no node has more than limit times its fair share.
//
// The shares are negatively associated, so the answer lies between one less the sum of the nodes' Beta tails and
// the product of their complements. Where those two nearly meet, that is enough. Elsewhere it uses Levin's
// representation (1981): the shares are independent gammas given their sum, so
//
//	P = Π P(gamma ≤ its cap) × density of the capped gammas' sum / density of the plain sum
//
// with both densities taken at the total number of points.
func (r Ring) PeakAtMost(limit float64) float64 {
	tails, product := 0.0, 1.0
	for _, g := range r.groups {
		within := BetaCDF(g.points, r.points-g.points, limit*g.fair)
		tails += float64(g.count) * (1 - within)
		product *= math.Pow(within, float64(g.count))
	}
	switch {
	case limit < 1:
		return 0
	case r.nodes <= 2: // two nodes cannot both be over
		return max(0, 1-tails)
	case tails < 0.02 || product < 1e-6:
		return product
	}
	capped := make([]cappedGamma, len(r.groups))
	logAll := 0.0
	for i, g := range r.groups {
		capped[i] = newCappedGamma(g, limit*g.fair*r.points)
		logAll += float64(g.count) * math.Log(capped[i].mass)
	}
	density := edgeworthDensity
	if r.nodes <= 30 {
		density = convolvedDensity
	}
	p := math.Exp(logAll) * density(capped) * r.points / math.Exp(logScaledDensity(r.points, r.points))
	return min(max(p, 1-tails, 0), product)
}

// logScaledDensity returns the logarithm of x times the density of Gamma(shape) at x.
func logScaledDensity(shape, x float64) float64 {
	if shape > 1e4 { // Stirling's series, because the plain form cancels
		d := x/shape - 1
		return shape*(math.Log1p(d)-d) + math.Log(shape/(2*math.Pi))/2 - 1/(12*shape)
	}
	logGamma, _ := math.Lgamma(shape)
	return shape*math.Log(x) - x - logGamma
}

// A cappedGamma is Gamma(points), given that it is at most cap.
type cappedGamma struct {
	group
	cap, mass float64
	cumulants [4]float64 // of the variable less its points
}

func newCappedGamma(g group, limit float64) cappedGamma {
	c := cappedGamma{group: g, cap: limit, mass: mathext.GammaIncReg(g.points, limit)}
	// Integration by parts gives each moment about the shape from the two before it.
	a, d, edge := g.points, limit-g.points, math.Exp(logScaledDensity(g.points, limit))/c.mass
	m1 := -edge
	m2 := m1 + a - d*edge
	m3 := 2*(m2+a*m1) - d*d*edge
	m4 := 3*(m3+a*m2) - d*d*d*edge
	c.cumulants = [4]float64{
		m1, m2 - m1*m1, m3 - 3*m2*m1 + 2*m1*m1*m1,
		m4 - 4*m3*m1 - 3*m2*m2 + 12*m2*m1*m1 - 6*m1*m1*m1*m1,
	}
	return c
}

func sumCumulants(capped []cappedGamma) (k [4]float64) {
	for _, c := range capped {
		for i := range k {
			k[i] += float64(c.count) * c.cumulants[i]
		}
	}
	return k
}

// edgeworthDensity returns the density of the sum at the total points, from four cumulants.
func edgeworthDensity(capped []cappedGamma) float64 {
	k := sumCumulants(capped)
	sigma := math.Sqrt(k[1])
	z, skew, excess := -k[0]/sigma, k[2]/(k[1]*sigma), k[3]/(k[1]*k[1])
	zz := z * z
	correction := skew/6*z*(zz-3) + excess/24*(zz*zz-6*zz+3) + skew*skew/72*(zz*zz*zz-15*zz*zz+45*zz-15)
	return distuv.UnitNormal.Prob(z) / sigma * (1 + correction)
}

// convolvedDensity returns the same density by convolution on a circular grid. Each variable is counted down from its
// cap, so that the jump in its density falls between two cells.
func convolvedDensity(capped []cappedGamma) float64 {
	const cells = 4096
	k := sumCumulants(capped)
	step := math.Sqrt(k[1]) / 96
	fft := fourier.NewFFT(cells)
	var product []complex128
	target := k[0] / step // the cell of the total, found from the mean so that rounding to cells does not shift it
	for _, c := range capped {
		reach := 7*math.Sqrt(c.points) + 12
		first := max(0, int((c.cap-c.points-reach)/step))
		masses, mean := make([]float64, cells), 0.0
		above := mathext.GammaIncReg(c.points, c.cap-float64(first)*step)
		for i := 0; above > 1e-11*c.mass; i++ {
			below := mathext.GammaIncReg(c.points, max(0, c.cap-float64(first+i+1)*step))
			masses[i%cells] += (above - below) / c.mass
			mean += float64(i) * (above - below) / c.mass
			above = below
		}
		target += float64(c.count) * mean
		spectrum := fft.Coefficients(nil, masses)
		for i := range spectrum {
			if c.count > 1 {
				spectrum[i] = cmplx.Pow(spectrum[i], complex(float64(c.count), 0))
			}
			if product != nil {
				spectrum[i] *= product[i]
			}
		}
		product = spectrum
	}
	sum := fft.Sequence(nil, product)
	whole, fraction := math.Modf(max(target, 0))
	return (sum[int(whole)%cells]*(1-fraction) + sum[(int(whole)+1)%cells]*fraction) / cells / step
}
