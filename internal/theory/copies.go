package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Inclusion returns the probability that each node is among a key's first few, on a ring of very many points.
//
// Going round from the key, node i is first met at a time that is exponential with rate wᵢ. So the answer is
// ∫ wᵢ·e^(−wᵢt) · P(fewer than copies of the others are met by t) dt, taken here on a grid in log t.
func Inclusion(weights []float64, copies int) []float64 {
	n := len(weights)
	if slices.Min(weights) == slices.Max(weights) || copies >= n {
		return slices.Repeat([]float64{float64(min(copies, n)) / float64(n)}, n)
	}
	step := 0.4 / math.Sqrt(float64(copies))
	included := make([]float64, n)
	// Row i of before is the distribution of how many of the nodes before i are met; after is that of those after it.
	before, after := make([]float64, (n+1)*copies), make([]float64, copies)
	before[0] = 1
	meet := func(to, from []float64, missed float64) {
		for k := copies - 1; k >= 0; k-- {
			if to[k] = from[k] * missed; k > 0 {
				to[k] += from[k-1] * (1 - missed)
			}
		}
	}
	for t, end := 1e-9/floats.Sum(weights), 30/slices.Min(weights); t < end; t *= math.Exp(step) {
		for i, w := range weights {
			meet(before[(i+1)*copies:], before[i*copies:], math.Exp(-w*t))
		}
		clear(after)
		after[0] = 1
		for i, w := range slices.Backward(weights) {
			room, atMost := 0.0, 0.0
			for k, p := range after {
				atMost += p
				room += before[i*copies+copies-1-k] * atMost
			}
			missed := math.Exp(-w * t)
			included[i] += w * missed * room * t * step
			meet(after, after, missed)
		}
	}
	return included
}
