package sizing

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/theory"
)

// A law is the answer for an ideal ring on one list of weights, and the probability near it.
type law struct {
	method            Method
	vnodes, low, high int
	probability       func(vnodes int) stats.Estimate
	clusters          int
	cause             string
	notes             []string
}

// curve samples the probability from a thirtieth of a count to three times it.
func (l law) curve(around int) func() []Step {
	return func() (steps []Step) {
		for i := -18; i <= 6; i++ {
			if v := int(math.Round(float64(around) * math.Pow(10, float64(i)/12))); v > 0 && (steps == nil || v > steps[len(steps)-1].Value) {
				steps = append(steps, Step{v, l.probability(v)})
			}
		}
		return steps
	}
}

// fewPoints is the count below which the four-moment law of stddev is too rough.
const fewPoints = 30

// lawOf sizes one list of weights. It need not look below a count that another size already requires.
func (req Request) lawOf(ctx context.Context, weights []float64, required int) (law, error) {
	l := law{method: Theory, vnodes: required, probability: func(vnodes int) stats.Estimate {
		return stats.Exactly(req.Probability(weights, vnodes))
	}}
	if required == 0 || req.Copies > 1 || l.probability(required).Value < req.Confidence {
		l.vnodes = req.ByTheory(weights)
	}
	equal := slices.Min(weights) == slices.Max(weights)
	switch sim := (simulator{req, weights}); {
	case l.vnodes == unbounded:
		l.cause = "No vnode count is enough for these weights."
	case req.Copies > 1:
		return sim.solve(ctx, max(1, l.vnodes/req.Copies))
	case req.Metric == Stddev && len(weights) > 2 && (!equal || float64(l.vnodes)*weights[0] < fewPoints) && sim.resolves():
		return sim.solve(ctx, req.ByTheory(weights))
	}
	return l, nil
}

// solve simulates at a count, moves to the count that the result calls for, and repeats until the two agree.
func (sim simulator) solve(ctx context.Context, vnodes int) (law, error) {
	var s sample
	samples := map[int]sample{}
	probability := func(vnodes int) stats.Estimate {
		if own, ok := samples[vnodes]; ok {
			return own.rate(sim.Target, vnodes)
		}
		return s.rate(sim.Target, vnodes)
	}
	search := func(bound func(stats.Estimate) float64) int {
		return smallest(vnodes, func(v int) bool { return bound(probability(v)) >= sim.Confidence })
	}
	for round := range 6 {
		next := sim.affordable(vnodes)
		if _, done := samples[next]; done {
			// With few points, scaling is rough: the count below gets a simulation of its own.
			if _, done := samples[next-1]; done || next == 1 || float64(next)*slices.Min(sim.weights) > fewPoints {
				break
			}
			next--
		}
		var err error
		if s, err = sim.run(ctx, next, round == 0 && sim.Copies > 1); err != nil {
			return law{}, err
		}
		if s.floor >= sim.Limit {
			return law{method: Simulation, cause: sim.floorCause(s.floor)}, nil
		}
		if !s.pilot {
			samples[next] = s
		}
		vnodes = search(func(e stats.Estimate) float64 { return e.Value })
		if !s.pilot && float64(next)*slices.Min(sim.weights) > fewPoints && math.Abs(math.Log(float64(vnodes)/float64(next))) < 0.2 {
			break
		}
	}
	l := law{
		method: Simulation, vnodes: vnodes, probability: probability, clusters: len(s.values),
		low:  search(func(e stats.Estimate) float64 { return e.High }),
		high: search(func(e stats.Estimate) float64 { return e.Low }),
	}
	if vnodes > 2*s.vnodes {
		l.notes = append(l.notes, fmt.Sprintf("Rings this large were simulated at %s, and their spread scaled by the square-root law.",
			text.Things(s.vnodes, "vnode")))
	}
	if l.high == unbounded {
		l.notes = append(l.notes, tooFew(l.clusters, sim.Confidence))
	}
	return l, nil
}

func tooFew(clusters int, confidence float64) string {
	return fmt.Sprintf("%s are too few to prove a confidence of %s: take the count as a lower bound.",
		text.Things(clusters, "cluster"), text.RoundPercent(confidence))
}

func (sim simulator) floorCause(floor float64) string {
	return fmt.Sprintf("With %d copies on these unequal weights, the %s tends to a floor of %s at any vnode count: a node holds "+
		"at most one copy of a key, so light nodes take more than their weight. Use fewer copies, closer weights or more nodes.",
		sim.Copies, sim.Metric, sim.Metric.Format(floor))
}

// customary returns the probability of meeting the limit at 160 vnodes, and the median of the metric there.
func (req Request) customary(ctx context.Context, weights []float64) (probability, median float64, err error) {
	if sim := (simulator{req, weights}); req.Copies > 1 || req.Metric == Stddev && slices.Min(weights) != slices.Max(weights) && sim.resolves() {
		s, err := sim.run(ctx, sim.affordable(Customary), req.Copies > 1)
		if err != nil {
			return 0, 0, err
		}
		return s.rate(req.Target, Customary).Value, s.scaled(req.Metric, s.values[len(s.values)/2], Customary), nil
	}
	return req.Probability(weights, Customary), req.Metric.Quantile(theory.NewRing(weights, Customary), 0.5), nil
}
