package experiments

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/compare"
	"github.com/ringlab-suite/ringlab/internal/lineup"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

var overview = experiment{
	name: "overview", question: "Which strategy should I use?",
	defaults: overviewList, cellPoints: 10_000_000, run: runOverview,
}

// overviewList is each algorithm once, a ring with enough vnodes to compete on balance, and Maglev for large clusters.
func overviewList() []contender {
	list := enter(append(lineup.Algorithms(), lineup.Parse("ring:vnodes=1000")[0], lineup.LargeMaglev()))
	for i := range list {
		list[i].fitted = true
	}
	return list
}

const overviewNodes = 100

type overviewRun struct {
	*lab
	figures *sweep[clusterSize]
	prices  timings[clusterSize]
}

func runOverview(l *lab) error {
	sizes := scaled(l, []int{10, overviewNodes, 1000}, []int{10, overviewNodes})
	r := &overviewRun{lab: l, figures: &sweep[clusterSize]{file: "overview", trial: func(t *trial[clusterSize]) error { return recordChanges(l, t) }}}
	var entrants []entrant[clusterSize]
	for _, who := range l.contenders {
		for _, n := range sizes {
			entrants = append(entrants, entrant[clusterSize]{who, clusterSize{n}, n})
			r.figures.add(who, clusterSize{n}, work{nodes: n, builds: 3, sampled: l.sampleKeys(), moving: 4 * l.movementKeys()})
		}
	}
	if err := r.figures.run(l); err != nil || l.Check {
		return err
	}
	if err := r.prices.price(l, entrants); err != nil {
		return err
	}
	l.save("timings", r.prices.table())
	r.advise(sizes)
	r.show()
	l.method("A choice goes by the rule of ringlab compare: of the strategies that fit the case, those that move at most twice the minimum, or half a point above it, when a node joins or a middle one leaves; "+
		"of those, the ones within 0.02 of the best peak, and then within 10 times the best lookup time; of those, any that need nothing but the node list; and then the fastest. At 1,000 nodes, a strategy that can only be sampled "+
		"is taken at its theory, and marked †. In every default list, anchor and dx have a capacity of 2 to 4 times the nodes. %s %s", l.repeats(), l.timingMethod())
	return nil
}

// row returns a contender's means, or for one too large to sample, what it promises. It is false if there is neither.
func (r *overviewRun) row(c contender, n int) (compare.Row, bool) {
	get, traits := func(m metric) figure { return r.figures.get(c, clusterSize{n}, m) }, c.strategy.Traits()
	movement := func(ending metric) measure.Movement {
		return measure.Movement{Moved: get(moved + ending).Value, Minimum: get(minimum + ending).Value, Noise: get(moved + ending).noise}
	}
	row := compare.Row{Strategy: c.strategy, Lookup: r.prices.get(c, clusterSize{n}, nanos), Space: compare.Figures{
		Balance: measure.Balance{Method: get(peak).method, Stddev: get(stddev).Value, Peak: get(peak).Value, Noise: get(stddev).noise},
		OnAdd:   movement(onAdd), OnRemove: movement(onRemove),
	}}
	if math.IsNaN(get(peak).Value) && n > mostSampled && traits.Even && traits.Minimal {
		if row.Space = (compare.Figures{Balance: measure.Balance{Peak: 1}}); !traits.RemoveAny {
			row.Space.OnRemove.Moved = 0.5 // the half of the list that is renumbered
		}
	}
	return row, !math.IsNaN(row.Space.Balance.Peak + row.Lookup.Value)
}

func (r *overviewRun) advise(sizes []int) {
	table := report.Table{Columns: append([]string{"your case"}, each(sizes, nodeCount)...)}
	var headline []string
	for i, c := range []struct {
		words  string
		fits   func(strategies.Traits) bool
		atEnds bool
	}{
		{"Any server may leave, and a little needless movement is fine", func(t strategies.Traits) bool { return t.RemoveAny }, false},
		{"Keys need copies, or an order of failover", func(t strategies.Traits) bool { return t.RemoveAny && t.Copies }, false},
		{"No key may move needlessly, and you can hand out state", func(t strategies.Traits) bool { return t.RemoveAny && t.Minimal && !t.HistoryFree }, false},
		{"Numbered shards, which come and go only at the end", func(t strategies.Traits) bool { return t.Minimal }, true},
	} {
		cells := []report.Cell{report.Text(c.words)}
		for _, n := range sizes {
			var rows []compare.Row
			for _, who := range r.contenders {
				if row, ok := r.row(who, n); ok && c.fits(who.strategy.Traits()) {
					if c.atEnds {
						row.Space.OnRemove = row.Space.OnAdd
					}
					rows = append(rows, row)
				}
			}
			words := text.Missing
			if rows != nil {
				choice, _ := compare.Recommend(rows)
				if words = fmt.Sprintf("%s (%s)", catalog.Shorten(choice.Strategy), text.Nanos(choice.Lookup.Value)); choice.Space.Balance.Method == "" {
					words += " †"
				}
				if i < 2 && n == overviewNodes {
					headline = append(headline, catalog.Shorten(choice.Strategy))
				}
			}
			cells = append(cells, report.Text(words))
		}
		table.Add(cells...)
	}
	r.section.Advice.Paragraph("Which strategy?", "The most even one that moves little, with its lookup time. † Even by theory; too large to sample.")
	r.section.Advice.Table(table)
	if len(headline) == 2 {
		r.finding("For %s that may come and go, choose %s; if keys need copies, choose %s.", nodeCount(overviewNodes), headline[0], headline[1])
	}
}

func (r *overviewRun) show() {
	at := clusterSize{overviewNodes}
	get := func(c contender, m metric) figure { return r.figures.get(c, at, m) }
	rows := where(r.contenders, func(c contender) bool { _, ok := r.row(c, overviewNodes); return ok })
	r.finding("On %s the peak runs %s.", nodeCount(overviewNodes), extremes(rows, func(c contender) float64 { return get(c, peak).Value }, text.Ratio))
	// The largest of n normal errors is about this many standard errors (Blom, 1958).
	noise := distuv.UnitNormal.Quantile((overviewNodes-0.375)/(overviewNodes+0.25)) * math.Sqrt((overviewNodes-1)/float64(r.sampleKeys()))
	panel := func(title string, m metric, x chart.Axis) chart.Panel {
		return chart.Scatter{Title: title, X: x, Noise: noise, Y: percentAxis("busiest node's excess (peak − 1)", 0.0001), Series: each(rows, func(c contender) chart.Series {
			name := c.name
			if get(c, peak).method == measure.Sampled {
				name += " ≈"
			}
			return chart.Series{Name: name, Look: c.look, Points: []chart.Point{chart.At(r.prices.get(c, at, m).Value, get(c, peak).Value-1)}}
		})}
	}
	r.drawIn(&r.section.Lead, "overview", chart.Chart{
		Title: "What does balance cost in time and memory?", Subtitle: nodeCount(overviewNodes) + ", default options; lower left is better",
		Caption: "Means over clusters. ≈ marks a strategy sampled with " + text.Things(r.sampleKeys(), "key") + "; the dotted line is the noise floor, where " +
			"a perfectly even one lands. Movement, which rules out modn for most uses, is not shown.",
		Panels: []chart.Panel{panel("Against lookup time", nanos, logAxis("ns a lookup")), panel("Against memory", heldBytes, chart.Axis{Label: "heap held", Log: true, Format: text.Bytes})},
	})
	r.section.Lead.Table(byStrategy("On "+nodeCount(overviewNodes)+", where a change must move about 1% ("+sampledMark+")", []string{
		"lookup", "memory", "stddev", "peak", "min", "moved on adding", "on removing a middle one", "weights", "any may leave", "copies", "order-free", "stateless",
	}, rows, func(c contender) []report.Cell {
		t := c.strategy.Traits()
		return append([]report.Cell{
			report.Number(r.prices.get(c, at, nanos).Value, text.Nanos), report.Number(r.prices.get(c, at, heldBytes).Value, text.Bytes),
			get(c, stddev).shown(text.Percent), get(c, peak).shown(text.Ratio), get(c, least).shown(text.Ratio), get(c, moved+onAdd).shown(text.Percent), get(c, moved+onRemove).shown(text.Percent),
		}, each([]bool{t.Weights, t.RemoveAny, t.Copies, t.OrderFree, t.HistoryFree}, func(has bool) report.Cell { return report.Text(text.YesNo(has)) })...)
	}))
	for _, c := range first(where(rows, func(c contender) bool { return get(c, stddev).noise > 0 })) {
		r.finding("A perfectly even strategy shows a stddev of %s when it is sampled here: that is the noise floor.", text.Percent(get(c, stddev).noise))
	}
}
