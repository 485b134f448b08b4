package experiments

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
)

var weighting = experiment{
	name: "weights", question: "Are weights honoured?",
	defaults: func() []contender { return where(algorithms(), contender.unweighted) }, cellPoints: 10_000_000, run: runWeights,
}

type weightSetting struct {
	mix    mix
	vnodes int
}

const (
	weightNodes        = 12
	lightError  metric = "light_error"
	heavyError  metric = "heavy_error"
)

// classWeight returns the weight of the nodes that a metric is about.
func classWeight(m metric, weights []float64) float64 {
	if m == lightError {
		return slices.Min(weights)
	}
	return slices.Max(weights)
}

func weightTrial(t *trial[weightSetting], keys int) error {
	p, err := t.build()
	if err != nil {
		return err
	}
	space, weights := measure.HashSpace(t.seed, keys), measure.Weights(p.Nodes())
	b := space.Balance(p)
	for _, m := range []metric{lightError, heavyError} {
		var errors []float64
		var noise float64
		for i, w := range weights {
			if w == classWeight(m, weights) {
				if errors = append(errors, math.Abs(b.Ratio(i)-1)); b.Samples > 0 {
					noise = math.Sqrt(2 / math.Pi * (1/b.Fair[i] - 1) / float64(b.Samples))
				}
			}
		}
		t.record(m, stats.Mean(errors).Value, b.Method, noise)
	}
	nodes := slices.Clone(p.Nodes())
	nodes[0].Weight *= 2
	after, err := p.Update(nodes)
	if err == nil {
		t.recordMovement(space.Movement(p, after), "")
	}
	return err
}

// idealError is the mean absolute deviation of a Beta(a, b) share, over its mean.
func idealError(who contender, _ weightSetting, m metric) float64 {
	if !who.isRandomRing() || m != lightError && m != heavyError {
		return math.NaN()
	}
	weights, v := measure.Weights(who.cluster(0, weightNodes)), float64(who.vnodes())
	a, n := v*classWeight(m, weights), v*floats.Sum(weights)
	return 2 * math.Exp(a*math.Log(a/n)+(n-a)*math.Log1p(-a/n)-mathext.Lbeta(a, n-a)) / a
}

func runWeights(l *lab) error {
	mixes, counts := []mix{"1:2:4", "1:10", "1:100"}, scaled(l, []int{1, 3, 10, 30, 100, 300, 1000}, []int{1, 10, 100})
	s := &sweep[weightSetting]{file: "weights", theory: idealError, trial: func(t *trial[weightSetting]) error { return weightTrial(t, l.sampleKeys()) }}
	for _, who := range l.contenders {
		for _, m := range mixes {
			for _, v := range who.counts(counts) {
				s.add(who.weighted(m).withVNodes(v), weightSetting{m, v}, work{nodes: weightNodes, builds: 2, sampled: l.sampleKeys(), moving: l.sampleKeys()})
			}
		}
	}
	if err := s.run(l); err != nil || l.Check {
		return err
	}
	own := func(c contender, m mix, what metric) figure { return s.get(c, weightSetting{m, 0}, what) }
	for _, ring := range first(where(l.contenders, contender.isRandomRing)) {
		l.finding("A ring's error falls on its light nodes: with weights 1:100 and %d vnodes for a unit of weight, a light node of %s is typically %s off its fair share and a heavy one %s.",
			ring.vnodes(), ring.prose(), text.Percent(own(ring, "1:100", lightError).Value), text.Percent(own(ring, "1:100", heavyError).Value))
		l.draw("vnodes", chart.Chart{
			Title: "How far are light and heavy nodes from their fair share?", Subtitle: ring.name + " on " + nodeCount(weightNodes) + ", exact shares", Caption: meanBands,
			Panels: onOneScale(each(mixes, func(m mix) chart.Panel {
				panel := chart.Lines{Title: "weights " + string(m), X: logAxis("vnodes for a unit of weight"), Y: percentAxis("mean absolute error", 0.0001)}
				for i, what := range []metric{lightError, heavyError} {
					get := func(v int) figure { return s.get(ring, weightSetting{m, v}, what) }
					panel.Series = append(panel.Series, curve([]string{"lightest nodes", "heaviest nodes"}[i], chart.Look(5+i), counts, func(v int) stats.Estimate { return get(v).Estimate }),
						reference([]string{"", "theory"}[i], counts, func(v int) float64 { return get(v).theory }))
				}
				return panel
			})),
		})
	}
	waste := func(c contender) float64 { return own(c, "1:2:4", moved).Value / own(c, "1:2:4", minimum).Value }
	l.finding("Doubling one light node of a 1:2:4 mix moves the minimum times %s.", typicalAndWorst(l.contenders, waste))
	rows := ranked(l.contenders, func(c contender) float64 { return own(c, "1:100", lightError).Value })
	l.draw("strategies", chart.Chart{
		Title: "Which strategies get a light node's share right?", Subtitle: nodeCount(weightNodes) + ", each strategy at its own settings", Caption: meanWhiskers,
		Panels: onOneScale(each(mixes, func(m mix) chart.Panel {
			get := func(c contender) figure { return own(c, m, lightError) }
			panel := dotPanel("weights "+string(m), percentAxis("mean absolute error", 0.0001), rows, func(c contender) stats.Estimate { return get(c).Estimate })
			panel.Series = append(panel.Series, noiseMarks(rows, get))
			return panel
		})),
	})
	l.section.Body.Table(byStrategy("With weights 1:2:4 ("+sampledMark+")", []string{"light error", "heavy error", "moved on doubling a light node", "minimum", "needless"}, rows,
		func(c contender) []report.Cell {
			return each([]metric{lightError, heavyError, moved, minimum, needless}, func(m metric) report.Cell { return own(c, "1:2:4", m).shown(text.Percent) })
		}))
	l.method("The %s take the weights of a mix in turn. The error is the mean of |ratio − 1| over the lightest or the heaviest nodes, and its theory that of a Beta share. %s",
		nodeCount(weightNodes), l.repeats())
	return nil
}
