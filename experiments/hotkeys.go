package experiments

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/bounded"
)

var hotKeys = experiment{
	name: "hotkeys", question: "When keys are hot, do vnodes help, and do bounded loads?",
	defaults: algorithms, cellPoints: 6_000_000, run: runHotKeys,
}

type vnodeCount struct{ vnodes int }

type boundFactor struct{ factor float64 }

const (
	hotNodes         = 20
	inFlight         = 1000
	unbounded        = 1e9 // a factor that never binds
	displaced metric = "displaced"
)

var exponents = []float64{0.6, 0.8, 1, 1.2}

func zipfName(exponent float64) string { return "Zipf " + text.Plain(exponent) }

func runHotKeys(l *lab) error {
	keys, counts := scaled(l, 100_000, 5000), scaled(l, []int{1, 3, 10, 30, 100, 300, 1000, 3000}, []int{1, 10, 100})
	popularity := each(exponents, func(e float64) []float64 { return workload.Zipf(keys, e) })
	skew := &sweep[vnodeCount]{file: "skew", at: "exponent", trial: func(t *trial[vnodeCount]) error {
		p, err := t.build()
		if err != nil {
			return err
		}
		owners := each(workload.Keys(t.seed, keys, keyLength), p.Locate)
		for i, shares := range popularity {
			loads := measure.NewLoads(p, 1)
			for rank, owner := range owners {
				loads.Give(owner, shares[rank])
			}
			t.at = exponents[i]
			t.recordBalance(loads.Balance(measure.Sampled))
		}
		return nil
	}}
	policy, factors := boundedSweep(l, popularity), []float64{1.1, 1.25, 2, unbounded}
	swept := namesOf(l.only("ring"))
	for _, who := range l.contenders {
		for _, v := range who.counts(counts) {
			if v == 0 || slices.Contains(swept, who.name) {
				skew.add(who.withVNodes(v), vnodeCount{v}, work{nodes: hotNodes, builds: 1, lookups: keys})
			}
		}
	}
	for _, who := range l.only("ring", "rendezvous", "multiprobe", "dx", "tokens") {
		for _, factor := range factors {
			policy.add(who, boundFactor{factor}, work{nodes: hotNodes, builds: 1, lookups: 2 * keys * len(exponents)})
		}
	}
	if err := cmp.Or(skew.run(l), policy.run(l)); err != nil || l.Check {
		return err
	}
	reportSkew(l, skew, counts, popularity)
	reportBounded(l, policy, factors)
	l.method("%s on %s have Zipf popularity: rank r has a share in proportion to 1/r^exponent. Every cluster has keys of its own. Vnodes break even where the ring's term of stddev², "+
		"(N−1)/(NV+1), equals the keys' term, (N−1)Σp². Bounded loads serve %s, each in flight until %s later; displaced is the share served by a node other than the key's owner. "+
		"A factor of 1e9 in the data is no bound. %s", text.Things(keys, "key"), nodeCount(hotNodes), text.Things(keys, "request"), text.Count(inFlight), l.repeats())
	return nil
}

func boundedSweep(l *lab, popularity [][]float64) *sweep[boundFactor] {
	n := len(popularity[0])
	streams := each(popularity, func(shares []float64) []int32 { return workload.Requests(l.seedFor("requests"), shares, n) })
	return &sweep[boundFactor]{file: "bounded", at: "exponent", trial: func(t *trial[boundFactor]) error {
		p, err := t.build()
		if err != nil {
			return err
		}
		keys := workload.Keys(t.seed, n, keyLength)
		for i, ranks := range streams {
			balancer, err := bounded.New(p, t.setting.factor)
			if err != nil {
				return err
			}
			loads, open, away := measure.NewLoads(p, 1), slices.Repeat([]int{strategies.NoOwner}, inFlight), 0.0
			for k, rank := range ranks {
				balancer.Release(open[k%inFlight])
				open[k%inFlight] = balancer.Acquire(keys[rank])
				if loads.Give(open[k%inFlight], 1); open[k%inFlight] != p.Locate(keys[rank]) {
					away++
				}
			}
			t.at = exponents[i]
			t.record(peak, loads.Balance(measure.Sampled).Peak, measure.Sampled, 0)
			t.record(displaced, away/float64(n), measure.Sampled, 0)
		}
		return nil
	}}
}

func reportSkew(l *lab, s *sweep[vnodeCount], counts []int, popularity [][]float64) {
	top := func(c contender) float64 { return s.getAt(c, vnodeCount{}, peak, 1).Value }
	if list := ranked(where(l.contenders, contender.unweighted), top); len(list) > 0 {
		l.finding("Under Zipf 1 traffic on %s, every strategy peaks at %s to %s: the top key alone is worth %s nodes.", nodeCount(hotNodes),
			text.Rough(top(list[0])), text.Rough(top(list[len(list)-1])), text.Rough(popularity[slices.Index(exponents, 1)][0]*hotNodes))
	}
	for _, ring := range first(where(l.contenders, contender.hasVNodes)) {
		shown := []int{10, 100, counts[len(counts)-1]}
		panel := chart.Lines{X: logAxis("vnodes"), Y: percentAxis("peak − 1", 0.01)}
		table := report.Table{Title: "The peak of " + ring.prose(), Columns: append([]string{"traffic", "top key", "vnodes that break even"}, each(shown, func(v int) string { return text.Things(v, "vnode") })...)}
		var even []string
		for i, e := range exponents {
			get := func(v int) stats.Estimate { return s.getAt(ring, vnodeCount{v}, peak, e).Estimate }
			breakEven := math.Ceil((1/floats.Dot(popularity[i], popularity[i]) - 1) / hotNodes)
			even = append(even, text.Count(breakEven)+" at "+zipfName(e))
			panel.Series = append(panel.Series, curve(zipfName(e), chart.Look(i+2), counts, func(v int) stats.Estimate { return get(v).Minus(1) }))
			table.Add(append([]report.Cell{report.Text(zipfName(e)), report.Percent(popularity[i][0]), report.Int(int(breakEven))},
				each(shown, func(v int) report.Cell { return report.Figure(withInterval(get(v), text.Rough)) })...)...)
		}
		panel.Series = append(panel.Series, reference("theory for evenly hashed keys", counts, func(v int) float64 { return l.idealMeans(ring.withVNodes(v), hotNodes)[1] - 1 }))
		l.finding("Popularity outweighs a ring's own unevenness, for %s on %s, from these vnode counts on: %s.",
			text.Things(len(popularity[0]), "key"), nodeCount(hotNodes), text.List(even, 4))
		l.draw("skew", chart.Chart{
			Title: "Where do more vnodes stop helping?", Subtitle: fmt.Sprintf("%s on %s, %s", ring.name, nodeCount(hotNodes), text.Things(len(popularity[0]), "key")),
			Caption: meanBands, Panels: []chart.Panel{panel},
		})
		l.section.Body.Table(table)
	}
}

func reportBounded(l *lab, s *sweep[boundFactor], factors []float64) {
	for _, who := range first(where(l.contenders, func(c contender) bool { return s.getAt(c, boundFactor{unbounded}, peak, 1).values != nil })) {
		get := func(factor float64, m metric, e float64) stats.Estimate {
			return s.getAt(who, boundFactor{factor}, m, e).Estimate
		}
		l.finding("At Zipf 1, bounded loads with a factor of 1.25 cut the peak of %s from %s to %s, and send %s of the requests away from their owner.",
			who.prose(), text.Rough(get(unbounded, peak, 1).Value), text.Rough(get(1.25, peak, 1).Value), text.Percent(get(1.25, displaced, 1).Value))
		panel := func(title string, m metric, y chart.Axis) chart.Panel {
			lines := chart.Lines{Title: title, X: chart.Axis{Label: "Zipf exponent"}, Y: y}
			for i, factor := range factors {
				name := "factor " + text.Plain(factor)
				if factor == unbounded {
					name = "no bound"
				}
				lines.Series = append(lines.Series, curve(name, chart.Look(i+3), exponents, func(e float64) stats.Estimate { return get(factor, m, e) }))
			}
			return lines
		}
		l.draw("bounded", chart.Chart{
			Title: "What do bounded loads buy, and what affinity do they cost?", Subtitle: fmt.Sprintf("%s on %s, %s in flight", who.name, nodeCount(hotNodes), text.Things(inFlight, "request")), Caption: meanBands,
			Panels: []chart.Panel{panel("Busiest node", peak, chart.Axis{Label: "peak (× fair share)", Cover: []float64{1}}), panel("Served away from the owner", displaced, percentAxis("requests", 0))},
		})
	}
}
