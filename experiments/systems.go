package experiments

import (
	"fmt"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/lineup"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
)

var systems = experiment{
	name: "systems", question: "What do real systems give at their defaults?",
	defaults: func() []contender { return enter(lineup.Systems()) }, cellPoints: 5_000_000, run: runSystems,
}

type systemSetting struct {
	nodes int
	mix   mix
}

func runSystems(l *lab) error {
	const shown = 10
	sizes, mixes := scaled(l, []int{3, shown, 24, 50, 100}, []int{3, shown}), []mix{equal, "1:2:4"}
	s := &sweep[systemSetting]{file: "systems", trial: func(t *trial[systemSetting]) error { return recordChanges(l, t) }}
	for _, who := range l.contenders {
		for _, m := range mixes {
			for _, n := range sizes {
				s.add(who.weighted(m), systemSetting{n, m}, work{nodes: n, builds: 3, sampled: l.sampleKeys(), moving: 4 * l.movementKeys()})
			}
		}
	}
	if err := s.run(l); err != nil {
		return err
	}
	target := sizing.Target{Metric: sizing.Peak, Limit: scaled(l, 1.10, 1.5), Confidence: scaled(l, 0.99, 0.9)}
	remedies, err := findRemedies(l, shown, target)
	if err != nil || l.Check {
		return err
	}
	get := func(c contender, n int, m mix, what metric) figure { return s.get(c, systemSetting{n, m}, what) }
	rows := ranked(l.contenders, func(c contender) float64 { return get(c, shown, equal, peak).Value })
	l.finding("At their defaults on %d equal nodes, the busiest node's ratio runs %s.", shown, extremes(rows, func(c contender) float64 { return get(c, shown, equal, peak).Value }, text.Ratio))
	waste := func(c contender) float64 {
		return slices.Max(each(sizes, func(n int) float64 { return get(c, n, equal, needless+onRemove).Value }))
	}
	wasteful := each(where(rows, func(c contender) bool { return waste(c) > 0 }), func(c contender) string { return c.name + " (" + text.Percent(waste(c)) + ")" })
	l.finding("Removing a middle one of %d to %d equal nodes moves keys between the others, at the worst size, under %s.", sizes[0], sizes[len(sizes)-1], text.List(wasteful, 12))
	l.finding("Weights are ignored by %s.", text.List(namesOf(where(rows, func(c contender) bool { return c.strategy.Traits().System && !c.strategy.Traits().Weights })), 12))
	ends := []int{sizes[0], shown, sizes[len(sizes)-1]}
	panel := func(title string, m mix, what metric, axis chart.Axis, offset float64) chart.Panel {
		d := chart.Dots{Title: title, Rows: namesOf(rows), X: axis}
		for i, n := range slices.Compact(slices.Clone(ends)) {
			d.Series = append(d.Series, dots(nodeCount(n), chart.Look(i+3), rows, func(c contender) stats.Estimate { return get(c, n, m, what).Minus(offset) }))
		}
		return d
	}
	l.draw("peak", chart.Chart{
		Title: "How far above its fair share is each system's busiest node?", Subtitle: "Default settings, evenly hashed keys", Caption: meanWhiskers + " A system without exact shares shows sampling noise.",
		Panels: onOneScale(each(mixes, func(m mix) chart.Panel {
			return panel("weights "+string(m), m, peak, percentAxis("peak − 1", 0.001), 1)
		})),
	})
	l.draw("needless", chart.Chart{
		Title: "Which systems move keys between nodes that stay?", Subtitle: "Default settings, weights 1:2:4", Caption: meanWhiskers,
		Panels: onOneScale([]chart.Panel{
			panel(string(addOne), mixes[1], needless+onAdd, percentAxis("keys moved needlessly", 0.001), 0),
			panel(string(removeMiddle), mixes[1], needless+onRemove, percentAxis("keys moved needlessly", 0.001), 0),
		}),
	})
	l.section.Body.Table(byStrategy(fmt.Sprintf("On %d equal nodes (%s)", shown, sampledMark), []string{
		"stddev", "peak", "peak at 1:2:4", "moved on adding", "needless", "needless on removing", fmt.Sprintf("for %s in %s of clusters", target, text.RoundPercent(target.Confidence)),
	}, rows, func(c contender) []report.Cell {
		at := func(m metric) report.Cell { return get(c, shown, equal, m).shown(text.Percent) }
		return []report.Cell{
			at(stddev), get(c, shown, equal, peak).shown(text.Ratio), get(c, shown, mixes[1], peak).shown(text.Ratio),
			at(moved + onAdd), at(needless + onAdd), at(needless + onRemove), report.Text(remedies[c.name]),
		}
	}))
	l.method("Nodes are numbered hosts, without explicit ids or tokens. A removal deletes the line; marking the server down can move less. The last column is what ringlab size -s finds. "+
		"Where names play no part, as in HAProxy, every cluster is the same. %s", l.repeats())
	return nil
}

// findRemedies returns, by name, the setting with which each contender meets a target.
func findRemedies(l *lab, nodes int, target sizing.Target) (map[string]string, error) {
	remedies, table := map[string]string{}, report.Table{Columns: []string{"strategy", "nodes", "peak", "confidence", "setting", "value", "pass_rate", "pass_rate_at_default"}}
	for _, who := range l.contenders {
		a, err := sizing.Size(l.ctx, sizing.Request{Target: target, Nodes: who.cluster(l.seedFor("remedy"), nodes), Strategy: who.on(nodes).strategy})
		switch {
		case err != nil:
			remedies[who.name] = text.Missing
			continue
		case a.Customary.Probability >= target.Confidence:
			remedies[who.name] = "the default does"
		case a.Setting == "":
			remedies[who.name] = "it has no setting"
		case a.Cause != "":
			remedies[who.name] = fmt.Sprintf("no %s up to %s does", a.Setting, text.Count(a.Value))
		default:
			remedies[who.name] = a.Setting + " " + text.Count(a.Value)
		}
		table.Add(slices.Concat(who.identity()[:1], numbers(float64(nodes), target.Limit, target.Confidence), []report.Cell{report.Text(a.Setting)},
			numbers(unlessZero(float64(a.Value)), a.Probability.Value, a.Customary.Probability))...)
	}
	l.save("settings", table)
	return remedies, l.ctx.Err()
}
