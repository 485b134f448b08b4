package sizing_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/theory"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

var mixed = slices.Repeat([]float64{1, 2, 4}, 4)

func target(m sizing.Metric, limit, confidence float64) sizing.Target {
	return sizing.Target{Metric: m, Limit: limit, Confidence: confidence}
}

func size(t *testing.T, req sizing.Request, weights []float64) sizing.Answer {
	t.Helper()
	req.Nodes = fixture.Weighted(weights...)
	return fixture.Must(sizing.Size(t.Context(), req))
}

func TestReferenceAnswers(t *testing.T) {
	for _, c := range []struct {
		weights         []float64
		target          sizing.Target
		want, tolerance float64
	}{
		{theory.Equal(3), target(sizing.Peak, 1.10, 0.95), 309, 0.02},
		{theory.Equal(10), target(sizing.Peak, 1.10, 0.99), 904, 0.02},
		{theory.Equal(10), target(sizing.Stddev, 0.05, 0.99), 867, 0.02},
		{theory.Equal(3), target(sizing.Peak, 1.05, 0.50), 241, 0.02},
		{theory.Equal(50), target(sizing.Peak, 1.25, 0.50), 88, 0.02},
		{theory.Equal(100), target(sizing.Peak, 1.05, 0.99), 5640, 0.02},
		{mixed, target(sizing.Peak, 1.10, 0.99), 803, 0.02},
		{theory.Equal(1), target(sizing.Peak, 1.10, 0.99), 1, 0},
	} {
		a := size(t, sizing.Request{Target: c.target}, c.weights)
		fixture.Near(t, fmt.Sprint(len(c.weights), " nodes, ", c.target), float64(a.VNodes), c.want, c.tolerance*c.want)
	}
	a := size(t, sizing.Request{Target: target(sizing.Peak, 1.10, 0.99)}, theory.Equal(10))
	fixture.Near(t, "pass rate at 160", a.Customary.Probability, 0.30, 0.01)
}

// realRate is the pass rate of real xxhash rings.
func realRate(req sizing.Request, weights []float64, vnodes int) float64 {
	values := make([]float64, 3000)
	for seed := range values {
		p := fixture.Build(fmt.Sprint("ring:search=binary,vnodes=", vnodes), workload.Weigh(workload.RandomIDs.Nodes(uint64(seed), len(weights)), weights))
		values[seed] = req.Metric.Of(measure.HashSpace(0, 0).WithCopies(req.Copies).Balance(p))
	}
	return stats.AtMost(values, req.Limit).Value
}

func TestSimulatedAnswersHoldOnRealRings(t *testing.T) {
	for _, c := range []struct {
		req     sizing.Request
		weights []float64
	}{
		{sizing.Request{Target: target(sizing.Stddev, 0.12, 0.5)}, append([]float64{1}, slices.Repeat([]float64{10}, 9)...)},
		{sizing.Request{Target: target(sizing.Peak, 1.15, 0.8), Copies: 3}, theory.Equal(8)},
	} {
		a := size(t, c.req, c.weights)
		if a.Method != sizing.Simulation || a.Low > a.VNodes || a.High < a.VNodes || a.Probability.Value < c.req.Confidence {
			t.Errorf("%+v", a)
		}
		fixture.Near(t, "pass rate", realRate(c.req, c.weights, a.VNodes), a.Probability.Value, 0.03)
	}
}

func TestCopiesHaveAFloor(t *testing.T) {
	fixture.Near(t, "floor", sizing.CopiesFloor(mixed, 3).Peak, 1.091, 0.0006)
	if a := size(t, sizing.Request{Target: target(sizing.Peak, 1.05, 0.9), Copies: 3}, mixed); !strings.Contains(a.Cause, "floor of 1.09") {
		t.Errorf("cause: %q", a.Cause)
	}
}

func TestGrowthHoldsAtEverySize(t *testing.T) {
	for _, goal := range []sizing.Target{target(sizing.Peak, 1.2, 0.9), target(sizing.Stddev, 0.05, 0.99), target(sizing.Stddev, 0.05, 0.6)} {
		want := 0
		for n := 2; n <= 50; n++ {
			want = max(want, goal.ByTheory(theory.Equal(n)))
		}
		a := size(t, sizing.Request{Target: goal, GrowTo: 50}, theory.Equal(2))
		fixture.Near(t, goal.String(), float64(a.VNodes), float64(want), 1)
	}
}

func TestRealRings(t *testing.T) {
	goal := target(sizing.Peak, 1.3, 0.9)
	ideal := goal.ByTheory(theory.Equal(5))
	good := size(t, sizing.Request{Target: goal, Strategy: fixture.Must(catalog.Parse("ring")), Named: true}, theory.Equal(5))
	fixture.Near(t, "xxhash", float64(good.VNodes), 1.05*float64(ideal), 0.2*float64(ideal))
	if good.Own == nil || good.Cause != "" {
		t.Errorf("%+v", good)
	}
	weak := size(t, sizing.Request{Target: goal, Strategy: fixture.Must(catalog.Parse("ring:hash=fnv1a32"))}, theory.Equal(5))
	if weak.VNodes < 2*ideal || !strings.Contains(strings.Join(weak.Notes, " "), "erratically") {
		t.Errorf("fnv1a32 needs %d where a good hash needs %d: %v", weak.VNodes, ideal, weak.Notes)
	}
}

func TestWeakHashImprovesErratically(t *testing.T) {
	peak := func(vnodes int) float64 {
		return measure.HashSpace(0, 0).Balance(fixture.Build(fmt.Sprint("ring:hash=fnv1a32,vnodes=", vnodes), fixture.Caches(10))).Peak
	}
	if peak(2400) > 1.10 {
		t.Errorf("peak at 2,400 = %g", peak(2400))
	}
	fixture.Near(t, "peak at 5,000", peak(5000), 1.1265, 1e-4)
	fixture.Near(t, "peak at 10,000", peak(10000), 1.035, 1e-3)
}
