package experiments

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

var failure = experiment{
	name: "failure", question: "Who takes the load of a node or a zone that fails?",
	defaults: algorithms, cellPoints: 3_000_000, run: runFailure,
}

type failureSetting struct {
	fails          string
	vnodes, copies int
}

const (
	failureNodes = 30
	zones        = 3
	oneNode      = "a node"
	oneZone      = "a zone"

	headroom metric = "headroom"
	heirs    metric = "heirs"
	topHeir  metric = "top_heir"
)

func failureTrial(t *trial[failureSetting], keys int) error {
	if t.setting.copies > 1 && !t.who.strategy.Traits().Copies {
		return errors.New("it has no order of further nodes for copies")
	}
	p, err := t.build()
	if err != nil {
		return err
	}
	nodes, random := slices.Clone(p.Nodes()), workload.Random(t.seed)
	failed := 1
	if t.setting.fails == oneZone {
		failed = failureNodes / zones
	}
	for _, i := range random.Perm(failureNodes)[:failed] {
		nodes[i].State = strategies.Down
	}
	q, err := p.Update(nodes)
	if err != nil {
		return err
	}
	space := measure.HashSpace(t.seed, keys).WithCopies(t.setting.copies)
	before, after := space.Balance(p), space.Balance(q)
	var worst, lost, top, gainers float64
	for i, n := range nodes {
		if gain := after.Shares[i] - before.Shares[i]; n.State == strategies.Down {
			lost += before.Shares[i]
		} else if worst, top = max(worst, after.Shares[i]/before.Fair[i]), max(top, gain); gain > 1e-12 {
			gainers++
		}
	}
	t.record(headroom, worst-1, after.Method, 0)
	t.record(heirs, gainers, after.Method, 0)
	t.record(topHeir, top/max(lost, 1e-300), after.Method, 0)
	return nil
}

func runFailure(l *lab) error {
	counts, keys := scaled(l, []int{1, 3, 10, 30, 100, 300, 1000}, []int{1, 10, 100}), l.sampleKeys()/2
	s := &sweep[failureSetting]{file: "failure", trial: func(t *trial[failureSetting]) error { return failureTrial(t, keys) }}
	swept := namesOf(l.only("ring", "tokens"))
	for _, who := range l.contenders {
		for _, v := range who.counts(counts) {
			for _, setting := range []failureSetting{{oneNode, v, 1}, {oneNode, v, 3}, {oneZone, v, 1}, {oneZone, v, 3}} {
				w := work{nodes: failureNodes, builds: float64(1 + setting.copies), sampled: 2 * keys}
				if setting.copies > 1 && !who.hasVNodes() {
					w.lookups = 2 * keys // even exact shares say nothing of copies
				}
				if v == 0 || slices.Contains(swept, who.name) {
					s.add(who.withVNodes(v), setting, w)
				}
			}
		}
	}
	attrition := attritionSweep(l)
	if err := cmp.Or(s.run(l), attrition.run(l)); err != nil || l.Check {
		return err
	}
	for _, ring := range first(where(l.contenders, contender.hasVNodes)) {
		get := func(v int, m metric) float64 { return s.get(ring, failureSetting{oneNode, v, 1}, m).Value }
		l.finding("When one of %d nodes fails, the worst survivor of %s needs %s of headroom with 1 vnode and %s with 100, against an ideal %s; one heir takes %s and %s of the lost load.",
			failureNodes, ring.prose(), text.Percent(get(1, headroom)), text.Percent(get(100, headroom)), text.Percent(idealHeadroom(oneNode)), text.Percent(get(1, topHeir)), text.Percent(get(100, topHeir)))
		l.draw("headroom", chart.Chart{
			Title: "What headroom does the worst survivor need?", Subtitle: fmt.Sprintf("%s on %s in %d zones, exact; over a node's fair share before the failure", ring.name, nodeCount(failureNodes), zones),
			Caption: meanBands + " A cluster must be sized for more than the mean: the data have percentiles.",
			Panels: onOneScale(each([]string{oneNode, oneZone}, func(fails string) chart.Panel {
				series := each([]int{1, 3}, func(copies int) chart.Series {
					return curve(map[int]string{1: "1 copy", 3: "3 copies"}[copies], chart.Look(copies), counts, func(v int) stats.Estimate { return s.get(ring, failureSetting{fails, v, copies}, headroom).Estimate })
				})
				return chart.Lines{
					Title: fails + " fails", X: logAxis("vnodes"), Y: percentAxis("headroom", 0.01),
					Series: append(series, reference("perfectly even", counts, func(int) float64 { return idealHeadroom(fails) })),
				}
			})),
		})
	}
	l.section.Body.Table(byStrategy(fmt.Sprintf("On %s, each strategy at its own settings (%s, whose headroom includes noise)", nodeCount(failureNodes), sampledMark),
		[]string{"heirs of a node", "top heir's part", "headroom, a node", "with 3 copies", "headroom, a zone", "with 3 copies"}, l.contenders, func(c contender) []report.Cell {
			node := failureSetting{oneNode, 0, 1}
			return append([]report.Cell{s.get(c, node, heirs).shown(text.Count[float64]), s.get(c, node, topHeir).shown(text.Percent)},
				each([]failureSetting{node, {oneNode, 0, 3}, {oneZone, 0, 1}, {oneZone, 0, 3}}, func(f failureSetting) report.Cell { return s.get(c, f, headroom).shown(text.Percent) })...)
		}))
	l.method("A random node fails, or a zone: a random third of the nodes. No strategy here knows of zones. Headroom is the busiest survivor's load over its fair share before, less 1. "+
		"With copies, each carries an equal part of its key's load, and lost copies are placed again. Heirs are the nodes whose share grows. Sampled cells place %s. %s "+
		"Attrition removes nodes one at a time, from %d for balance and from %s for time. %s",
		text.Things(keys, "key"), l.repeats(), attritionNodes, text.Count(l.timedAttritionNodes()), l.timingMethod())
	return reportAttrition(l, attrition)
}

func idealHeadroom(fails string) float64 {
	if fails == oneZone {
		return 1.0 / (zones - 1)
	}
	return 1.0 / (failureNodes - 1)
}
