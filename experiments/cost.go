package experiments

import (
	"runtime"
	"time"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

var cost = experiment{
	name: "cost", question: "What does it cost to build, change and hold?",
	defaults: everyAlgorithm, onlyTimings: true, run: runCost,
}

type clusterSize struct{ nodes int }

const (
	buildNanos  metric = "build_ns"
	addNanos    metric = "add_ns"
	removeNanos metric = "remove_ns"
)

// These bound a placement, so that it and its successor fit in the run's memory, and its builds in the run's time.
const mostBytes, mostEffort = 350e6, 18_000_000

func runCost(l *lab) error {
	sizes := scaled(l, []int{10, 100, 1000, 10_000, 100_000}, []int{10, 100, 1000})
	var t timings[clusterSize]
	field := l.contenders
	for i, n := range sizes {
		field = where(field, func(c contender) bool {
			size, err := footprintOf(c.on(n), n)
			if err == nil && (size.effort > mostEffort || i > 0 && t.get(c, clusterSize{sizes[i-1]}, heldBytes).Value*float64(n/sizes[i-1]) > mostBytes) {
				err = errTooLarge
			}
			if err != nil {
				l.omit(c, err)
			}
			return err == nil
		})
		var err error
		if field, err = costAt(l, &t, field, n); err != nil {
			return err
		}
	}
	l.save("timings", t.table())
	get := func(c contender, n int, m metric) stats.Estimate { return t.get(c, clusterSize{n}, m) }
	l.finding("On 1,000 nodes, adding one takes %s.", extremes(l.contenders, func(c contender) float64 { return get(c, 1000, addNanos).Value }, text.Nanos))
	l.finding("On 1,000 nodes, a placement holds %s, its copy of the node list included.", extremes(l.contenders, func(c contender) float64 { return get(c, 1000, heldBytes).Value }, text.Bytes))
	for _, view := range []struct {
		name, title, label string
		metric             metric
		format             func(float64) string
	}{
		{"build", "How long does a full build take?", "time", buildNanos, text.Nanos},
		{"add", "How long does it take to add one node?", "time", addNanos, text.Nanos},
		{"bytes", "How much memory does a placement hold?", "heap", heldBytes, text.Bytes},
	} {
		series := curves(l.contenders, sizes, func(c contender, n int) stats.Estimate { return get(c, n, view.metric) })
		c := chart.Chart{
			Title: view.title, Subtitle: "Default options; the copy of the node list that every placement keeps is included", Columns: 3,
			Panels: multiples("", logAxis("nodes"), chart.Axis{Label: view.label, Log: true, Format: view.format}, series),
		}
		if view.metric != heldBytes {
			c.Caption = medianBands
		}
		l.draw(view.name, c)
	}
	l.section.Body.Table(byStrategy("On 1,000 nodes", []string{"build", "add one", "remove a middle one", "bytes"}, l.contenders, func(c contender) []report.Cell {
		cells := each([]metric{buildNanos, addNanos, removeNanos}, func(m metric) report.Cell { return report.Number(get(c, 1000, m).Value, text.Nanos) })
		return append(cells, report.Number(get(c, 1000, heldBytes).Value, text.Bytes))
	}))
	l.method("At each size, the strategies take turns in each of 7 rounds (3 from 10,000 nodes, too few for an interval), and the figure is the median. A placement is immutable, so a change " +
		"checks the whole list and returns a new placement; an implementation that changes in place can add a node to jump, anchor, dx or memento in constant time. " +
		"Bytes are the live heap after a collection.")
	return nil
}

// costAt measures one size, and returns the contenders that could do it.
func costAt(l *lab, t *timings[clusterSize], field []contender, n int) ([]contender, error) {
	rounds := 7
	if n >= 10_000 {
		rounds = 3
	}
	samples := map[string][][]float64{}
	for range rounds {
		field = where(field, func(c contender) bool {
			times, err := timeChanges(l, c.on(n), n)
			if samples[c.name] = append(samples[c.name], times); err != nil {
				l.omit(c, err)
			}
			return err == nil
		})
	}
	for _, c := range field {
		for i, m := range []metric{buildNanos, addNanos, removeNanos} {
			t.rows = append(t.rows, timed[clusterSize]{c.on(n), clusterSize{n}, m, stats.Median(each(samples[c.name], func(times []float64) float64 { return times[i] }))})
		}
		if err := t.weigh(l, c, clusterSize{n}, n); err != nil {
			return nil, err
		}
	}
	return field, l.ctx.Err()
}

// timeChanges returns the nanoseconds of a build, an addition and a removal.
func timeChanges(l *lab, who contender, n int) (times []float64, err error) {
	seed, repeats := l.seedFor("nodes"), max(1, scaled(l, 1000, 100)/n)
	var built strategies.Placement
	for _, nodes := range [][]strategies.Node{who.cluster(seed, n), addOne.apply(who, seed, n), removeMiddle.apply(who, seed, n)} {
		step := who.strategy.Build
		if built != nil {
			step = built.Update
		}
		var p strategies.Placement
		if n >= 1000 {
			runtime.GC() // so that no step pays for the garbage of another
		}
		start := time.Now()
		for range repeats {
			if p, err = step(nodes); err != nil {
				return nil, err
			}
		}
		times = append(times, float64(time.Since(start))/float64(repeats))
		if built == nil {
			built = p
		}
		if err := l.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return times, nil
}
