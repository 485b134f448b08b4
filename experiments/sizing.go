package experiments

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/parallel"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/theory"
)

var sizingGuide = experiment{
	name: "sizing", question: "How many vnodes does a ring need?",
	defaults: justTheRing, cellPoints: 15_000_000, run: runSizing,
}

// A requirement is a row of the table that people cite.
type requirement struct {
	nodes int
	sizing.Target
	vnodes      int
	probability float64
}

const usualConfidence = 0.99

type sizingRun struct {
	*lab
	sizes   []int
	targets []sizing.Target // without a confidence
	needs   []requirement
	rings   []contender
	real    *sweep[ringSize]
}

func runSizing(l *lab) error {
	r := &sizingRun{lab: l, sizes: scaled(l, []int{2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000}, []int{3, 10, 100}), rings: where(l.contenders, contender.hasVNodes)}
	for _, limit := range []float64{1.05, 1.10, 1.25, 1.5} {
		r.targets = append(r.targets, sizing.Target{Metric: sizing.Peak, Limit: limit})
	}
	for _, limit := range []float64{0.02, 0.05, 0.10} {
		r.targets = append(r.targets, sizing.Target{Metric: sizing.Stddev, Limit: limit})
	}
	if err := r.require(); err != nil {
		return err
	}
	if err := r.buildRings(); err != nil {
		return err
	}
	r.tabulateNeeds()
	if err := r.tabulateCounts(); err != nil {
		return err
	}
	l.method("Counts are the smallest at which an ideal ring, whose shares are Dirichlet, meets the target in the stated fraction of clusters; ringlab size gives the same. "+
		"Real rings are built where at least %d clusters fit in the work of %s, and measured exactly; their pass rates have Clopper-Pearson intervals. %s",
		r.fewest(), text.Things(l.budget(), "point"), l.timingMethod())
	return r.drawTrade()
}

func (r *sizingRun) require() (err error) {
	var wanted []requirement
	for _, n := range r.sizes {
		for _, t := range r.targets {
			for _, t.Confidence = range scaled(r.lab, []float64{0.5, 0.9, 0.95, usualConfidence, 0.999}, []float64{usualConfidence}) {
				wanted = append(wanted, requirement{nodes: n, Target: t})
			}
		}
	}
	r.needs, err = parallel.Map(r.ctx, len(wanted), func(i int) (requirement, error) {
		need := wanted[i]
		need.vnodes = need.ByTheory(theory.Equal(need.nodes))
		need.probability = need.Probability(theory.Equal(need.nodes), need.vnodes)
		return need, nil
	})
	return err
}

var commonCounts = []int{16, 50, 100, sizing.Customary, 256, 1000}

func (r *sizingRun) fewest() int { return scaled(r.lab, 200, 20) }

func (r *sizingRun) buildRings() error {
	r.real = r.balanceSweep("real-rings")
	r.real.most, r.real.theory = scaled(r.lab, 2000, 100), nil
	var wanted []ringSize
	for _, need := range r.needs {
		if need.Confidence == 0.9 || need.Confidence == usualConfidence {
			wanted = append(wanted, ringSize{need.nodes, need.vnodes})
		}
	}
	for _, n := range []int{3, 10, 100} {
		wanted = append(wanted, each(commonCounts, func(v int) ringSize { return ringSize{n, v} })...)
	}
	for _, who := range r.rings {
		for i, size := range wanted {
			if slices.Index(wanted, size) == i && size.nodes*(size.vnodes+perNode)*r.fewest() <= r.budget() {
				r.real.add(who.withVNodes(size.vnodes), size, work{nodes: size.nodes, builds: 1, sampled: r.sampleKeys()})
			}
		}
	}
	return r.real.run(r.lab)
}

// passRate returns the fraction of real rings that meet a requirement, and how many were built.
func (r *sizingRun) passRate(who contender, need requirement) (stats.Estimate, int) {
	values := r.real.get(who, ringSize{need.nodes, need.vnodes}, metric(need.Metric)).values
	if values == nil {
		return stats.Exactly(math.NaN()), 0
	}
	return stats.AtMost(values, need.Limit), len(values)
}

func (r *sizingRun) need(nodes int, t sizing.Target, confidence float64) requirement {
	t.Confidence = confidence
	return r.needs[slices.IndexFunc(r.needs, func(n requirement) bool { return n.nodes == nodes && n.Target == t })]
}

func (r *sizingRun) tabulateNeeds() {
	needs := report.Table{Columns: []string{"nodes", "metric", "limit", "confidence", "vnodes", "probability"}}
	rates := report.Table{Columns: slices.Concat([]string{"strategy"}, needs.Columns, []string{"clusters", "pass_rate", "ci_low", "ci_high"})}
	var agreeing int
	var built, passed, predicted float64
	for _, need := range r.needs {
		cells := slices.Concat(numbers(float64(need.nodes)), []report.Cell{report.Text(string(need.Metric))}, numbers(need.Limit, need.Confidence, float64(need.vnodes), need.probability))
		needs.Add(cells...)
		for _, who := range r.rings {
			if rate, n := r.passRate(who, need); n > 0 {
				rates.Add(slices.Concat(who.withVNodes(need.vnodes).identity()[:1], cells, numbers(float64(n), rate.Value, rate.Low, rate.High))...)
				built, passed, predicted = built+float64(n), passed+float64(n)*rate.Value, predicted+float64(n)*need.probability
				if rate.Low <= need.probability && need.probability <= rate.High {
					agreeing++
				}
			}
		}
	}
	r.save("vnodes-needed", needs)
	r.save("pass-rates", rates)

	table := func(title string, sizes []int, targets []sizing.Target, cell func(requirement) report.Cell) report.Table {
		t := report.Table{Title: title, Columns: append([]string{"nodes"}, each(targets, sizing.Target.String)...)}
		for _, n := range sizes {
			t.Add(append([]report.Cell{report.Int(n)}, each(targets, func(t sizing.Target) report.Cell { return cell(r.need(n, t, usualConfidence)) })...)...)
		}
		return t
	}
	count := func(need requirement) report.Cell { return report.Int(need.vnodes) }
	round := slices.DeleteFunc(slices.Clone(r.sizes), func(n int) bool { return !slices.Contains([]int{3, 10, 100, 1000}, n) })
	r.section.Advice.Paragraph("How many vnodes, if it is a ring?", "These keep the busiest node within a multiple of its fair share in 99% of clusters, given a good hash and evenly hashed keys. ringlab size answers for your own cluster.")
	r.section.Advice.Table(table("", round, r.targets[:4], count))
	r.section.Body.Table(table("Vnodes for 99% of clusters; the data have other confidences", r.sizes, r.targets, count))
	for _, who := range first(r.rings) {
		t := table("The percentage of real clusters of "+who.prose()+" that pass at those counts, where 99 is predicted", r.sizes, r.targets, func(need requirement) report.Cell {
			rate, _ := r.passRate(who, need)
			return report.Figure(withInterval(rate, func(v float64) string { return strings.Replace(fmt.Sprintf("%.1f", 100*v), "NaN", text.Missing, 1) }))
		})
		t.Rows = slices.DeleteFunc(t.Rows, func(row []report.Cell) bool {
			return !slices.ContainsFunc(row[1:], func(c report.Cell) bool { return c != report.Figure(text.Missing) })
		})
		r.section.Body.Table(t)
	}
	ten := r.need(10, r.targets[1], usualConfidence)
	r.finding("The customary %d vnodes keep 10 nodes within a peak of 1.10 in only %s of clusters; 99%% takes %s.",
		sizing.Customary, text.Percent(ten.Probability(theory.Equal(10), sizing.Customary)), text.Count(ten.vnodes))
	if len(rates.Rows) > 0 {
		r.finding("Over %d cells of real rings, %s of %s met their target, where theory gives %s. The cell's own 95%% interval holds the prediction in %d.",
			len(rates.Rows), fmt.Sprintf("%.2f%%", 100*passed/built), text.Things(built, "cluster"), fmt.Sprintf("%.2f%%", 100*predicted/built), agreeing)
	}
}

// tabulateCounts turns the table round: what the common counts buy.
func (r *sizingRun) tabulateCounts() error {
	type yield struct{ peaks, stddevs []float64 }
	levels := []float64{0.5, usualConfidence}
	yields, err := parallel.Map(r.ctx, len(r.sizes)*len(commonCounts), func(i int) (yield, error) {
		ring := theory.NewRing(theory.Equal(r.sizes[i/len(commonCounts)]), commonCounts[i%len(commonCounts)])
		return yield{each(levels, func(p float64) float64 { return sizing.Peak.Quantile(ring, p) }), each(levels, func(p float64) float64 { return sizing.Stddev.Quantile(ring, p) })}, nil
	})
	if err != nil {
		return err
	}
	data := report.Table{Columns: []string{"nodes", "vnodes", "peak_p50", "peak_p99", "stddev_p50", "stddev_p99", "real_peak_p50", "real_peak_p99"}}
	shown := report.Table{
		Title:   "What the common counts buy: the peak of the median cluster / that which 99% stay within",
		Columns: append([]string{"nodes"}, each(commonCounts, func(v int) string { return text.Things(v, "vnode") })...),
	}
	for i, n := range r.sizes {
		row := []report.Cell{report.Int(n)}
		for j, v := range commonCounts {
			y := yields[i*len(commonCounts)+j]
			var peaks []float64
			for _, who := range first(r.rings) {
				peaks = r.real.get(who, ringSize{n, v}, peak).values
			}
			// The search for a quantile is good to five decimals.
			rounded := each(slices.Concat(y.peaks, y.stddevs), func(v float64) float64 { return math.Round(v*1e5) / 1e5 })
			data.Add(numbers(slices.Concat([]float64{float64(n), float64(v)}, rounded, each(levels, func(p float64) float64 { return stats.Percentile(peaks, p) }))...)...)
			row = append(row, report.Figure(fmt.Sprintf("%.2f / %.2f", y.peaks[0], y.peaks[1])))
		}
		shown.Add(row...)
	}
	r.save("what-vnodes-buy", data)
	r.section.Body.Table(shown)
	return nil
}

func (r *sizingRun) drawTrade() error {
	sizes, counts := scaled(r.lab, []int{10, 100, 1000}, []int{10, 100}), scaled(r.lab, []int{1, 3, 10, 30, 100, 300, 1000, 3000}, []int{1, 10, 100, 1000})
	s := r.balanceSweep("trade")
	for _, who := range r.rings {
		for _, n := range sizes {
			for _, v := range counts {
				s.add(who.withVNodes(v), ringSize{n, v}, work{nodes: n, builds: 1, sampled: r.sampleKeys()})
			}
		}
	}
	if err := s.run(r.lab); err != nil || r.Check {
		return err
	}
	var prices timings[ringSize]
	var panels []chart.Panel
	for _, who := range r.rings {
		var entrants []entrant[ringSize]
		for _, n := range sizes {
			for _, v := range counts {
				entrants = append(entrants, entrant[ringSize]{who.withVNodes(v), ringSize{n, v}, n})
			}
		}
		if err := prices.price(r.lab, entrants); err != nil {
			return err
		}
		row := []chart.Lines{
			{Title: "Busiest node", Y: percentAxis("excess over its fair share", 0.001)},
			{Title: "Lookup time", Y: chart.Axis{Label: "ns", Cover: []float64{0}}},
			{Title: "Memory", Y: chart.Axis{Label: "heap held", Log: true, Format: text.Bytes}},
		}
		for i, n := range sizes {
			for k, value := range []func(int) stats.Estimate{
				func(v int) stats.Estimate { return s.get(who, ringSize{n, v}, peak).Minus(1) },
				func(v int) stats.Estimate { return prices.get(who, ringSize{n, v}, nanos) },
				func(v int) stats.Estimate { return prices.get(who, ringSize{n, v}, heldBytes) },
			} {
				row[k].Series = append(row[k].Series, curve(nodeCount(n), chart.Look(2*i+1), counts, value))
			}
		}
		for _, n := range sizes {
			row[0].Series = append(row[0].Series, reference("theory", counts, func(v int) float64 { return s.get(who, ringSize{n, v}, peak).theory - 1 }))
		}
		for _, panel := range row {
			if panel.X = logAxis("vnodes"); len(r.rings) > 1 {
				panel.Title += ", " + who.name
			}
			panels = append(panels, panel)
		}
	}
	r.save("timings", prices.table())
	tables := r.section.Body
	r.section.Body = nil
	r.draw("trade", chart.Chart{
		Title: "What do more vnodes buy, and what do they cost?", Subtitle: text.List(each(r.rings, func(c contender) string { return c.name }), 3) + "; exact shares of the hash space, and 16-byte keys", Columns: 3, Panels: panels,
		Caption: "The excess is that of the average cluster; an unlucky one has more. Bands are 95% intervals.",
	})
	r.section.Body = append(r.section.Body, tables...)
	return nil
}
