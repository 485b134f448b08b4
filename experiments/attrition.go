package experiments

import (
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

// This is the second half of the experiment "failure": most of the nodes leave.

type departure struct{ order string }

type timedDeparture struct {
	order string
	gone  float64
}

const attritionNodes = 100

var (
	departures = []string{"random", "first in, first out", "last in, first out"}
	goneShares = []float64{0, 0.1, 0.3, 0.5, 0.7, 0.9}
)

func (l *lab) timedAttritionNodes() int { return scaled(l, 1000, 100) }

// dwindle removes nodes in an order, and visits the placement at each of goneShares.
func dwindle(who contender, p strategies.Placement, order string, seed uint64, visit func(gone float64, p strategies.Placement)) (err error) {
	nodes, random, all := p.Nodes(), workload.Random(seed), len(p.Nodes())
	for _, gone := range goneShares {
		for left := all - int(gone*float64(all)+0.5); len(nodes) > left; {
			i := []int{random.IntN(len(nodes)), 0, len(nodes) - 1}[slices.Index(departures, order)]
			nodes = slices.Delete(slices.Clone(nodes), i, i+1)
			if len(nodes) > left && who.strategy.Traits().HistoryFree {
				continue // the steps between leave no trace
			}
			if p, err = p.Update(nodes); err != nil {
				return err
			}
		}
		visit(gone, p)
	}
	return nil
}

func attritionSweep(l *lab) *sweep[departure] {
	keys := l.movementKeys() / 2
	s := &sweep[departure]{file: "attrition", at: "gone", trial: func(t *trial[departure]) error {
		p, err := t.build()
		if err != nil {
			return err
		}
		return dwindle(t.who, p, t.setting.order, t.seed, func(gone float64, p strategies.Placement) {
			t.at = gone
			t.recordBalance(measure.HashSpace(t.seed, keys).Balance(p))
		})
	}}
	for _, who := range l.contenders {
		for _, order := range departures {
			s.add(who, departure{order}, work{nodes: attritionNodes, builds: float64(len(goneShares)), sampled: len(goneShares) * keys})
		}
	}
	return s
}

func reportAttrition(l *lab, s *sweep[departure]) error {
	var t timings[timedDeparture]
	n := l.timedAttritionNodes()
	for _, order := range departures {
		for _, who := range l.contenders {
			who = who.on(n)
			if p := l.place(who, n); p != nil {
				if err := dwindle(who, p, order, l.seedFor("order"), func(gone float64, p strategies.Placement) { t.enter(who, timedDeparture{order, gone}, p) }); err != nil {
					l.omit(who, err)
				}
			}
		}
	}
	if err := t.race(l, l.timedKeys(keyLength)); err != nil {
		return err
	}
	l.save("timings", t.table())
	const most = 0.9
	time := func(c contender, order string, gone float64) stats.Estimate {
		return t.get(c, timedDeparture{order, gone}, nanos)
	}
	l.finding("After 90%% of %s leave in random order, lookup time is multiplied by a factor %s.", nodeCount(n), extremes(l.contenders, func(c contender) float64 {
		return time(c, departures[0], most).Value / time(c, departures[0], 0).Value
	}, text.Rough))
	var panels []chart.Panel
	for _, order := range departures {
		series := curves(l.only("ring", "maglev", "multiprobe", "anchor", "dx", "memento"), goneShares, func(c contender, gone float64) stats.Estimate { return time(c, order, gone) })
		panels = append(panels, multiples(order, percentAxis("nodes gone", 0), logAxis("ns a lookup"), series)...)
	}
	l.draw("attrition-time", chart.Chart{
		Title: "Do lookups slow down as nodes leave?", Subtitle: "From " + nodeCount(n) + ", by the order in which they leave", Caption: medianBands, Columns: 3, Panels: onOneScale(panels),
	})
	spread := func(c contender, order string, gone float64) figure {
		return s.getAt(c, departure{order}, stddev, gone)
	}
	rows := ranked(l.contenders, func(c contender) float64 { return spread(c, departures[0], most).Value })
	for _, c := range where(rows, func(c contender) bool {
		return spread(c, departures[0], most).Low > 2*spread(c, departures[0], 0).High+0.001
	}) {
		l.finding("When 90%% of %s leave in random order, the stddev of %s grows from %s to %s.", nodeCount(attritionNodes), c.prose(),
			text.Percent(spread(c, departures[0], 0).Value), text.Percent(spread(c, departures[0], most).Value))
	}
	l.draw("attrition-balance", chart.Chart{
		Title: "Does balance survive when most nodes leave?", Subtitle: "From " + nodeCount(attritionNodes) + ", by the order in which they leave",
		Caption: meanWhiskers + " Sampled strategies lie at their noise floor, which falls with the number of nodes.",
		Panels: onOneScale(each(departures, func(order string) chart.Panel {
			panel := chart.Dots{Title: order, Rows: namesOf(rows), X: percentAxis("stddev", 0.0001)}
			for i, gone := range []float64{0, most} {
				panel.Series = append(panel.Series, dots(text.RoundPercent(gone)+" gone", chart.Look(1-i), rows, func(c contender) stats.Estimate { return spread(c, order, gone).Estimate }))
			}
			return panel
		})),
	})
	return nil
}
