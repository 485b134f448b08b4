package sizing

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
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
)

// The fixed work of one simulation.
const (
	shareBudget  = 10_000_000  // Dirichlet shares, for one copy
	pointBudget  = 200_000_000 // points, for several
	mostClusters = 400_000
	batches      = 16
)

// A simulator draws ideal rings on one list of weights.
type simulator struct {
	Request
	weights []float64
}

// A sample is the sorted metric of many clusters at one count.
type sample struct {
	vnodes int
	values []float64
	floor  float64                  // the metric at an infinite count
	spread func(vnodes int) float64 // in proportion to the distance from the floor
	pilot  bool                     // smaller, and only to find where to look
}

// scaled returns what a value would be at another count. A peak is scaled in its cube root, in which a gamma is nearly
// normal (Wilson and Hilferty).
func (s sample) scaled(m Metric, value float64, vnodes int) float64 {
	return s.scaledBy(m, value, s.spread(vnodes)/s.spread(s.vnodes))
}

func (s sample) scaledBy(m Metric, value, factor float64) float64 {
	if m == Peak {
		return s.floor * math.Pow(1+(math.Cbrt(value/s.floor)-1)*factor, 3)
	}
	return math.Sqrt(max(0, s.floor*s.floor+(value*value-s.floor*s.floor)*factor*factor))
}

func (s sample) rate(t Target, vnodes int) stats.Estimate {
	factor := s.spread(vnodes) / max(s.spread(s.vnodes), math.SmallestNonzeroFloat64)
	passed := sort.Search(len(s.values), func(i int) bool { return s.scaledBy(t.Metric, s.values[i], factor) > t.Limit })
	return stats.Rate(passed, len(s.values))
}

func (sim simulator) clusters(vnodes int) int {
	if sim.Copies == 1 {
		return min(mostClusters, shareBudget/len(sim.weights))
	}
	return int(min(mostClusters/10, pointBudget/theory.NewRing(sim.weights, vnodes).TotalPoints()))
}

// resolves reports whether a simulation of one copy would be finer than theory: it needs many clusters in the tail.
func (sim simulator) resolves() bool {
	n := float64(sim.clusters(1))
	return n >= 5_000 && n*(1-sim.Confidence) >= 200
}

// affordable returns the count at which to simulate in place of one that would leave too few clusters.
func (sim simulator) affordable(vnodes int) int {
	if sim.Copies == 1 {
		return vnodes
	}
	wanted := min(20/(1-sim.Confidence), 20_000)
	return int(min(float64(vnodes), max(pointBudget/wanted/floats.Sum(sim.weights), math.Ceil(fewPoints/slices.Min(sim.weights)))))
}

func (sim simulator) run(ctx context.Context, vnodes int, pilot bool) (sample, error) {
	clusters := sim.clusters(vnodes)
	if clusters < 2*batches {
		return sample{}, fmt.Errorf("%s with these weights are past the limit of a simulation with --copies; size for one copy, which is on the safe side at equal weights",
			text.Things(len(sim.weights), "node"))
	}
	if pilot {
		clusters = max(clusters/8, 2*batches)
	}
	task := progress.Start(sim.Progress, "simulating "+text.Things(vnodes, "vnode"), batches)
	defer task.End()
	results, err := parallel.Map(ctx, batches, func(i int) (values []float64, _ error) {
		defer task.Add(1)
		random := workload.Random(workload.Seed(uint64(i), "sizing"))
		if sim.Copies > 1 {
			return sim.drawCopies(random, vnodes, clusters/batches), nil
		}
		ring := theory.NewRing(sim.weights, vnodes)
		for range clusters / batches {
			stddev, peak, _ := ring.Draw(random)
			values = append(values, sim.Metric.Of(measure.Balance{Stddev: stddev, Peak: peak}))
		}
		return values, nil
	})
	s := sample{vnodes: vnodes, floor: sim.Metric.Perfect(), pilot: pilot, spread: func(vnodes int) float64 {
		return math.Sqrt(theory.NewRing(sim.weights, vnodes).MeanSquare())
	}}
	s.values = slices.Concat(results...)
	slices.Sort(s.values)
	if sim.Copies > 1 {
		s.floor = sim.Metric.Of(CopiesFloor(sim.weights, sim.Copies))
	}
	return s, err
}

// drawCopies returns the metric of some ideal rings under replicated load. Such a ring needs no hashing and no
// sorting: its points come in random order, with exponential gaps between them.
func (sim simulator) drawCopies(random *rand.Rand, vnodes, clusters int) (values []float64) {
	var owners []int32
	for node, w := range sim.weights {
		owners = append(owners, slices.Repeat([]int32{int32(node)}, int(theory.Points(vnodes, w)))...)
	}
	loads, fair := make([]float64, len(sim.weights)), shares(sim.weights)
	next := make([]int32, sim.Copies) // the distinct nodes from the current point on
	for range clusters {
		for i := range owners {
			j := random.IntN(i + 1)
			owners[i], owners[j] = owners[j], owners[i]
		}
		next = next[:0]
		for i := 0; len(next) < sim.Copies; i++ {
			if !slices.Contains(next, owners[i]) {
				next = append(next, owners[i])
			}
		}
		clear(loads)
		for _, owner := range slices.Backward(owners) {
			displaced := owner
			for k := range next {
				if next[k], displaced = displaced, next[k]; displaced == owner {
					break
				}
			}
			gap := random.ExpFloat64()
			for _, node := range next {
				loads[node] += gap
			}
		}
		values = append(values, sim.Metric.Of(measure.Summarise(measure.Exact, loads, 0, fair)))
	}
	return values
}

func shares(weights []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
}

// CopiesFloor returns the balance that replicated load tends to as vnodes grow.
func CopiesFloor(weights []float64, copies int) measure.Balance {
	return measure.Summarise(measure.Exact, theory.Inclusion(weights, copies), 0, shares(weights))
}
