package experiments

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/theory"
	"github.com/ringlab-suite/ringlab/internal/workload"
)

var balance = experiment{
	name: "balance", question: "How even is the load?",
	defaults: algorithms, cellPoints: 10_000_000, run: runBalance,
}

// A ringSize with 0 vnodes is the strategy as its spec has it.
type ringSize struct{ nodes, vnodes int }

func (l *lab) sampleKeys() int { return scaled(l, 1_000_000, 20_000) }

// balanceSweep measures stddev, peak and min, with the ideal ring's means as their theory.
func (l *lab) balanceSweep(file string) *sweep[ringSize] {
	var ideals sync.Map
	return &sweep[ringSize]{
		file: file,
		trial: func(t *trial[ringSize]) error {
			p, err := t.build()
			if err == nil {
				t.recordBalance(measure.HashSpace(t.seed, l.sampleKeys()).Balance(p))
			}
			return err
		},
		theory: func(who contender, s ringSize, m metric) float64 {
			if !who.isRandomRing() {
				return math.NaN()
			}
			means, _ := ideals.LoadOrStore(fmt.Sprint(who.mix, s.nodes, who.vnodes()), sync.OnceValue(func() [3]float64 { return l.idealMeans(who, s.nodes) }))
			return means.(func() [3]float64)()[slices.Index([]metric{stddev, peak, least}, m)]
		},
	}
}

// idealMeans returns the mean stddev, peak and min of Dirichlet draws.
func (l *lab) idealMeans(who contender, nodes int) (means [3]float64) {
	ring, random := theory.NewRing(measure.Weights(who.cluster(0, nodes)), who.vnodes()), workload.Random(l.seedFor("theory"))
	draws := scaled(l, 1_000_000, 20_000)/nodes + 10
	for range draws {
		spread, top, bottom := ring.Draw(random)
		for i, v := range []float64{spread, top, bottom} {
			means[i] += v / float64(draws)
		}
	}
	return means
}

func runBalance(l *lab) error {
	sizes := scaled(l, []int{3, 10, 100, 1000}, []int{3, 10, 100})
	counts := scaled(l, []int{1, 3, 10, 30, 100, 300, 1000, 3000, 10_000}, []int{1, 10, 100, 1000})
	s := l.balanceSweep("balance")
	for _, who := range l.contenders {
		for _, n := range sizes {
			for _, v := range who.counts(counts) {
				s.add(who.withVNodes(v), ringSize{n, v}, work{nodes: n, builds: 1, sampled: l.sampleKeys()})
			}
		}
	}
	if err := s.run(l); err != nil || l.Check {
		return err
	}
	rings := where(l.contenders, contender.isRandomRing)
	for _, ring := range first(rings) {
		at := func(v int, m metric) float64 { return s.get(ring, ringSize{100, v}, m).Value }
		l.finding("On 100 nodes, %s has a stddev of %s with 1 vnode, %s with 100 and %s with 1,000; its busiest node has %s, %s and %s times its fair share.", ring.prose(),
			text.Percent(at(1, stddev)), text.Percent(at(100, stddev)), text.Percent(at(1000, stddev)), text.Rough(at(1, peak)), text.Rough(at(100, peak)), text.Rough(at(1000, peak)))
		l.finding("At 100 vnodes the peak is %s on 3 nodes and %s on %s: more nodes are more chances of an unlucky one.",
			text.Ratio(s.get(ring, ringSize{3, 100}, peak).Value), text.Ratio(s.get(ring, ringSize{sizes[len(sizes)-1], 100}, peak).Value), text.Count(sizes[len(sizes)-1]))
	}
	own := func(c contender, m metric) figure { return s.get(c, ringSize{100, 0}, m) }
	l.finding("At their own settings on 100 nodes, the lightest node's ratio runs %s.", extremes(l.contenders, func(c contender) float64 { return own(c, least).Value }, text.Ratio))
	drawBalance(l, s, sizes, counts)

	rows := ranked(l.contenders, func(c contender) float64 { return own(c, stddev).Value })
	panel := func(title string, m metric, axis chart.Axis, rules ...chart.Rule) chart.Dots {
		return dotPanel(title, axis, rows, func(c contender) stats.Estimate { return own(c, m).Estimate }, rules...)
	}
	spread := panel("Stddev", stddev, percentAxis("of the fair share", 0.0001))
	spread.Series = append(spread.Series, noiseMarks(rows, func(c contender) figure { return own(c, stddev) }))
	l.draw("strategies", chart.Chart{
		Title: "How even is each strategy at its own settings?", Subtitle: "100 nodes, evenly hashed keys",
		Caption: meanWhiskers + " A row at its noise floor is as even as the sample can show, and its peak and min are noise too.",
		Panels:  []chart.Panel{spread, panel("Peak", peak, chart.Axis{Label: "× fair share"}, ideal("ideal", 1)), panel("Min", least, chart.Axis{Label: "× fair share"}, ideal("ideal", 1))},
	})
	l.section.Body.Table(byStrategy("On 100 nodes ("+sampledMark+")", []string{"stddev", "noise floor", "peak", "95th percentile of peak", "min"}, rows, func(c contender) []report.Cell {
		return []report.Cell{
			own(c, stddev).shown(text.Percent), report.Percent(unlessZero(own(c, stddev).noise)), own(c, peak).shown(text.Ratio),
			report.Ratio(stats.Percentile(own(c, peak).values, 0.95)), own(c, least).shown(text.Ratio),
		}
	}))
	l.method("Shares are exact sums of hash ranges, or else come from %s a cluster. %s The theory is the mean of Dirichlet draws: a ring with an ideal hash.",
		text.Things(l.sampleKeys(), "random key"), l.repeats())
	return nil
}

func drawBalance(l *lab, s *sweep[ringSize], sizes, counts []int) {
	lines := where(l.contenders, func(c contender) bool { return c.hasVNodes() || c.name == "modn" })
	plain := first(where(lines, func(c contender) bool { return c.isRandomRing() && c.unweighted() }))
	for _, view := range []struct {
		metric metric
		title  string
		axis   chart.Axis
		offset float64
	}{
		{stddev, "How fast do vnodes even out the load?", percentAxis("stddev", 0.001), 0},
		{peak, "How far is the busiest node above its fair share?", percentAxis("peak − 1", 0.001), 1},
		{least, "How little does the lightest node get?", chart.Axis{Label: "min (× fair share)", Cover: []float64{0, 1}}, 0},
	} {
		var panels []chart.Panel
		for _, n := range sizes {
			series := curves(lines, counts, func(c contender, v int) stats.Estimate {
				if !c.hasVNodes() {
					v = 0
				}
				return s.get(c, ringSize{n, v}, view.metric).Minus(view.offset)
			})
			panels = append(panels, multiples(nodeCount(n), logAxis("vnodes"), view.axis, series, each(plain, func(ring contender) chart.Series {
				return reference("theory, equal weights", counts, func(v int) float64 { return s.get(ring, ringSize{n, v}, view.metric).theory - view.offset })
			})...)...)
		}
		l.draw(string(view.metric), chart.Chart{
			Title: view.title, Subtitle: "Exact shares of the hash space; vnodes are for a unit of weight", Columns: 2, Panels: onOneScale(panels),
			Caption: meanBands + " Rings with a good hash lie on top of one another.",
		})
	}
}
