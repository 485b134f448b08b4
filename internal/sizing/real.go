package sizing

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/parallel"
	"github.com/ringlab-suite/ringlab/internal/progress"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/theory"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// The bounds of a search over real rings.
const (
	capValue      = 100_000     // of the setting
	capPoints     = 2_000_000   // in a ring
	realBudget    = 100_000_000 // points built for one value
	leastClusters = 100
)

// grid returns the values to try: about 20 a decade, in multiples of the knob's step.
func grid(knob strategies.Knob) []int {
	values := []int{1, 2, 3, 4, 5, 6, 7, 8, 9}
	for decade := 1; decade < capValue; decade *= 10 {
		for _, lead := range []int{10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 32, 36, 40, 45, 50, 56, 64, 72, 80, 90} {
			values = append(values, lead*decade)
		}
	}
	for i, v := range values {
		values[i] = min((v+knob.Step-1)/knob.Step*knob.Step, knob.Max, capValue)
	}
	return slices.Compact(values)
}

// A trial is the metric of real clusters at one setting; for a growing cluster, at its hardest size.
type trial struct {
	values []float64
	points float64
	passed bool
}

// real sizes a strategy as it behaves. A weak hash improves erratically, so it walks the grid and never bisects.
func (req Request) real(ctx context.Context) (Answer, error) {
	a := Answer{Method: RealRings, Strategy: req.Strategy, Nodes: req.Nodes}
	name := catalog.Shorten(req.Strategy)
	p, err := req.Strategy.Build(req.Nodes)
	if err != nil {
		return a, fmt.Errorf("%s: %w", name, err)
	}
	if !measure.IsExact(p, req.Copies) {
		return req.withoutRanges(a)
	}
	task := progress.Start(req.Progress, "rings built", 0)
	defer task.End()
	present, err := req.try(ctx, req.Strategy, req.grown(req.Nodes), false, task)
	if err != nil {
		return a, err
	}
	a.Customary.Probability, a.Customary.Median = stats.AtMost(present.values, req.Limit).Value, stats.Median(present.values).Value
	a.Customary.Fixed = slices.Min(present.values) == slices.Max(present.values)
	sizable, ok := req.Strategy.(strategies.Sizable)
	if !ok {
		a.record(req, present)
		if !present.passed {
			a.Cause = fmt.Sprintf("%s has no setting that adds points, and its %s is typically %s.", name, req.Metric, req.Metric.Format(a.Customary.Median))
		}
		return a, nil
	}
	knob, last := sizable.Knob(), present
	var steps []Step
	a.Curve = func() []Step { return steps }
	for _, value := range grid(knob) {
		s, nodes, err := knob.Turn(req.grown(req.Nodes), value)
		if err == nil {
			_, err = s.Build(nodes)
		}
		if err != nil {
			a.Notes = append(a.Notes, fmt.Sprintf("The search ends before %s %d: %v.", knob.Setting, value, err))
			break
		}
		if last, err = req.try(ctx, s, nodes, true, task); err != nil {
			return a, err
		}
		a.Setting, a.Low, a.Value, a.Strategy, a.Nodes = knob.Setting, a.Value+1, value, s, nodes[:len(req.Nodes)]
		steps = append(steps, Step{value, stats.AtMost(last.values, req.Limit)})
		if last.passed || last.points*1.1 > capPoints {
			break
		}
	}
	if a.record(req, last); last.passed {
		a.widen(req, last.values)
	}
	a.Notes = append(a.Notes, fmt.Sprintf("The grid has about 20 values a decade (100, 110, 120, 140, 160, …), up to a cap of %s or %s a ring.",
		text.Count(min(knob.Max, capValue)), text.Things(capPoints, "point")))
	return req.explain(a, last), nil
}

// widen turns the step of the grid into an interval. The clusters at the answer bound the quantile that the
// confidence asks for, and the square-root law turns its bounds into values of the setting. Too few clusters give no
// upper bound.
func (a *Answer) widen(req Request, values []float64) {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	if sorted[0] == sorted[n-1] {
		a.High = a.Value
		return
	}
	rank := func(reached func(stats.Estimate) bool) int {
		return sort.Search(n, func(i int) bool { return reached(stats.Rate(i+1, n)) })
	}
	floor := req.Metric.Of(CopiesFloor(measure.Weights(req.Nodes), req.Copies))
	needs := func(i int) float64 { return float64(a.Value) * math.Pow(max(0, sorted[i]-floor)/(req.Limit-floor), 2) }
	a.Low = max(1, min(a.Low, int(needs(rank(func(e stats.Estimate) bool { return e.High >= req.Confidence })))))
	if i := rank(func(e stats.Estimate) bool { return e.Low >= req.Confidence }); i < n {
		a.High = max(a.Value, int(math.Ceil(needs(i))))
	}
}

func (req Request) withoutRanges(a Answer) (Answer, error) {
	weights := measure.Weights(req.Nodes)
	traits := req.Strategy.Traits()
	if !traits.Even || slices.Min(weights) != slices.Max(weights) && (req.Copies > 1 || !traits.Weights) {
		return a, fmt.Errorf("%s has no vnodes and cannot be measured exactly here; try ringlab check", catalog.Shorten(req.Strategy))
	}
	a.Method, a.Probability = Theory, stats.Exactly(1)
	a.Customary.Probability, a.Customary.Median = 1, req.Metric.Perfect()
	return a, nil
}

func (a *Answer) record(req Request, t trial) {
	a.Probability, a.Clusters = stats.AtMost(t.values, req.Limit), len(t.values)
	if p, err := a.Strategy.Build(a.Nodes); err == nil {
		a.Points = measure.TotalPoints(p)
		a.VNodes = int(math.Round(a.Points / floats.Sum(measure.Weights(req.Nodes))))
	}
	switch {
	case len(t.values) > 1 && slices.Min(t.values) == slices.Max(t.values):
		a.Probability = stats.Exactly(a.Probability.Value)
		a.Notes = append(a.Notes, "Names play no part here: every cluster of this shape gets the same shares.")
	case t.passed && float64(len(t.values))*(1-req.Confidence) < 2:
		a.Notes = append(a.Notes, tooFew(len(t.values), req.Confidence))
	}
}

// explain holds the last trial against an ideal ring of as many points, to name what stands in the way.
func (req Request) explain(a Answer, last trial) Answer {
	weights := measure.Weights(req.grown(req.Nodes))
	ideal, median := req.ByTheory(weights), stats.Median(last.values).Value
	weak := req.Copies == 1 && a.VNodes > 2*ideal
	floor := req.Metric.Of(CopiesFloor(measure.Weights(req.Nodes), req.Copies))
	if last.passed {
		if weak {
			a.Notes = append(a.Notes, fmt.Sprintf("A good hash needs only %s. This one spreads such names badly, and improves erratically: a larger count may fail again.",
				text.Things(ideal, "vnode")))
		}
		return a
	}
	a.Cause = fmt.Sprintf("Nothing on the grid passes. At its end, %s %s, the %s is typically %s. ", a.Setting, text.Count(a.Value), req.Metric, req.Metric.Format(median))
	switch {
	case floor >= req.Limit:
		a.Cause = simulator{Request: req}.floorCause(floor)
	case !req.Strategy.Traits().Weights && slices.Min(weights) != slices.Max(weights):
		a.Cause += "The system ignores weights, so no setting can honour them."
	case weak || req.Copies == 1 && median > req.Metric.Quantile(theory.NewRing(weights, max(a.VNodes, 1)), 0.9999):
		a.Cause += fmt.Sprintf("The cause is a weak hash or colliding labels: with a good hash, %s would do.", text.Things(ideal, "vnode"))
	default:
		a.Cause += fmt.Sprintf("The cause is the cap: the target needs about %s for a unit of weight.", text.Things(max(1, ideal/req.Copies), "point"))
	}
	return a
}

// grown returns the nodes with those that --grow-to adds.
func (req Request) grown(nodes []strategies.Node) []strategies.Node {
	weights := measure.Weights(nodes)
	return workload.Extend(nodes, req.GrowTo-len(weights), slices.Min(weights))
}

// try builds clusters named like the user's. If hasty, it stops once too many have failed for the rest to matter.
func (req Request) try(ctx context.Context, s strategies.Strategy, nodes []strategies.Node, hasty bool, task *progress.Task) (trial, error) {
	p, err := s.Build(nodes)
	if err != nil {
		return trial{}, err
	}
	sizes := req.growth(4)
	t := trial{points: measure.TotalPoints(p)}
	work := max(t.points, 50*float64(len(nodes)))
	if r, ok := p.(strategies.Ranger); ok && r.Space().Modular {
		work = max(work, 10*float64(r.Space().Last))
	}
	if !hasty {
		work *= 4 // this is only to say how things stand
	}
	clusters := int(max(leastClusters*min(1, capPoints/work), min(max(2000, math.Round(30/(1-req.Confidence))), 20_000, realBudget/work/float64(len(sizes))), 3))
	allowed := int(float64(clusters)*(1-req.Confidence) + 1e-9)
	bySize, failures := make([][]float64, len(sizes)), make([]int, len(sizes))
	for done := 0; done < clusters && (!hasty || slices.Max(failures) <= allowed); done = len(bySize[0]) {
		batch, err := parallel.Map(ctx, min(clusters-done, max(2, done/4)), func(i int) ([]float64, error) {
			defer task.Add(1)
			return req.grow(s, workload.Lookalikes(uint64(done+i), nodes), sizes)
		})
		if err != nil {
			return t, err
		}
		for _, values := range batch {
			for k, v := range values {
				if bySize[k] = append(bySize[k], v); v > req.Limit {
					failures[k]++
				}
			}
		}
	}
	t.values, t.passed = bySize[slices.Index(failures, slices.Max(failures))], slices.Max(failures) <= allowed
	return t, nil
}

// grow returns the metric of one cluster at each size.
func (req Request) grow(s strategies.Strategy, nodes []strategies.Node, sizes []int) ([]float64, error) {
	var values []float64
	build := s.Build
	for _, added := range sizes {
		p, err := build(nodes[:len(req.Nodes)+added])
		if err != nil {
			return nil, err
		}
		values, build = append(values, req.Metric.Of(measure.HashSpace(0, 0).WithCopies(req.Copies).Balance(p))), p.Update
	}
	return values, nil
}
