package experiments

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
)

var hashChoice = experiment{
	name: "hashes", question: "Does the hash matter?",
	defaults: algorithms, cellPoints: 500_000, run: runHashes,
}

type pointSetting struct {
	hash   string
	naming workload.Naming
}

type keySetting struct {
	hash   string
	naming workload.Naming
	keys   workload.Shape
}

const (
	hashNodes        = 10
	keySets          = 8
	keyError  metric = "key_error"
)

func runHashes(l *lab) error {
	// Contenders that differ only in their hash are the same in this sweep.
	var seen []string
	list := where(l.contenders, func(c contender) bool {
		id := c.with("hash", hashes.Default().Name).strategy.String() + string(c.mix)
		seen = append(seen, id)
		return slices.Index(seen, id) == len(seen)-1
	})
	names, sample := each(hashes.All(), func(h hashes.Hash) string { return h.Name }), scaled(l, 100_000, 2000)
	points := &sweep[pointSetting]{file: "points", trial: func(t *trial[pointSetting]) error {
		p, err := t.who.strategy.Build(workload.Weigh(t.setting.naming.Nodes(t.seed, hashNodes), t.who.mix.weights()))
		if err == nil {
			t.recordBalance(measure.HashSpace(t.seed, sample).Balance(p))
		}
		return err
	}}
	keys := keySweep(l, sample)
	for _, who := range list {
		for _, hash := range names {
			for _, naming := range workload.Namings() {
				points.add(who.with("hash", hash), pointSetting{hash, naming}, work{nodes: hashNodes, builds: 1, sampled: sample})
				// Names bear on the points alone, so by default only the ring meets every pair of naming and shape.
				for _, shape := range workload.Shapes() {
					if naming == workload.Hosts || slices.Contains(namesOf(l.only("ring")), who.name) {
						keys.add(who.with("hash", hash), keySetting{hash, naming, shape}, work{nodes: hashNodes, builds: 1, lookups: sample})
					}
				}
			}
		}
	}
	if err := cmp.Or(points.run(l), keys.run(l)); err != nil || l.Check {
		return err
	}
	reportPoints(l, points, list, names)
	reportKeys(l, keys, list, names, sample)
	l.method("Every cluster has %d nodes. Points are judged on the hash space, without keys. Keys are judged apart: their error is the root mean square, over the nodes, "+
		"of the difference between a node's share of %s and its share of the hash space (or its fair share, where that is not exact), over its fair share. "+
		"The noise floor is that error for perfectly hashed keys. %s There are %d sets of keys of each shape.", hashNodes, text.Things(sample, "key"), l.repeats(), keySets)
	return nil
}

func keySweep(l *lab, sample int) *sweep[keySetting] {
	sets := map[workload.Shape][][][]byte{}
	for _, shape := range workload.Shapes() {
		for i := range keySets {
			sets[shape] = append(sets[shape], shape.Keys(l.seedFor(fmt.Sprint(shape, i)), sample))
		}
	}
	return &sweep[keySetting]{file: "keys", least: keySets, most: keySets, trial: func(t *trial[keySetting]) error {
		p, err := t.who.strategy.Build(workload.Weigh(t.setting.naming.Nodes(t.seed, hashNodes), t.who.mix.weights()))
		if err != nil {
			return err
		}
		counted := measure.Given(workload.Each(sets[t.setting.keys][t.index])).Balance(p)
		expected := counted.Fair
		if measure.IsExact(p, 1) {
			expected = measure.HashSpace(0, 0).Balance(p).Shares
		}
		var strayed, chance float64
		for i, share := range expected {
			scale := counted.Fair[i] * counted.Fair[i] * hashNodes
			strayed += (counted.Shares[i] - share) * (counted.Shares[i] - share) / scale
			chance += share * (1 - share) / float64(sample) / scale
		}
		t.record(keyError, math.Sqrt(strayed), measure.Sampled, math.Sqrt(chance))
		return nil
	}}
}

func reportPoints(l *lab, points *sweep[pointSetting], list []contender, names []string) {
	for _, ring := range first(where(list, contender.isRandomRing)) {
		get := func(hash string, naming workload.Naming) stats.Estimate {
			return points.get(ring, pointSetting{hash, naming}, stddev).Estimate
		}
		worst := func(hash string) float64 {
			return slices.Max(each(workload.Namings(), func(n workload.Naming) float64 { return get(hash, n).Value }))
		}
		rows, expected := sortedBy(names, worst), l.idealMeans(ring, hashNodes)[0]
		weak := slices.DeleteFunc(slices.Clone(rows), func(hash string) bool { return !(worst(hash) > 1.25*expected) })
		l.finding("On some realistic node names, %s spread the points of %s badly: on %d nodes with %d vnodes, a stddev of up to %s where an ideal hash gives %s.",
			text.List(weak, 9), ring.prose(), hashNodes, ring.vnodes(), text.Percent(worst(rows[len(rows)-1])), text.Percent(expected))
		panel := chart.Dots{Rows: rows, X: percentAxis("stddev of exact shares", 0.001), Rules: []chart.Rule{ideal("ideal hash", expected)}}
		for i, naming := range workload.Namings() {
			panel.Series = append(panel.Series, dots(string(naming), chart.Look(i), rows, func(hash string) stats.Estimate { return get(hash, naming) }))
		}
		l.draw("points", chart.Chart{
			Title: "Which hashes place a ring's points badly?", Subtitle: fmt.Sprintf("%s on %s with %d vnodes, by how the nodes are named; no keys", ring.name, nodeCount(hashNodes), ring.vnodes()),
			Caption: meanWhiskers, Panels: []chart.Panel{panel},
		})
		table := report.Table{Title: "Mean peak of " + ring.prose() + ", by naming", Columns: append([]string{"hash"}, each(workload.Namings(), func(n workload.Naming) string { return string(n) })...)}
		for _, hash := range rows {
			table.Add(append([]report.Cell{report.Text(hash)}, each(workload.Namings(), func(n workload.Naming) report.Cell {
				return points.get(ring, pointSetting{hash, n}, peak).shown(text.Ratio)
			})...)...)
		}
		l.section.Body.Table(table)
	}
}

func reportKeys(l *lab, keys *sweep[keySetting], list []contender, names []string, sample int) {
	get := func(c contender, hash string, shape workload.Shape) figure {
		return keys.get(c, keySetting{hash, workload.Hosts, shape}, keyError)
	}
	overNoise := func(c contender, hash string) float64 {
		return slices.Max(each(workload.Shapes(), func(s workload.Shape) float64 { return get(c, hash, s).Value / get(c, hash, s).noise }))
	}
	var hurt []string
	for _, hash := range names {
		if victims := where(list, func(c contender) bool { return overNoise(c, hash) > 2 }); len(victims) > 0 {
			hurt = append(hurt, hash+" (under "+text.List(namesOf(victims), 6)+")")
		}
	}
	l.finding("Keys of some shape stray by more than twice the noise floor with %s.", text.List(hurt, 9))
	shown := where(l.only("modn", "ring"), func(c contender) bool { return slices.Contains(namesOf(list), c.name) })
	l.draw("keys", chart.Chart{
		Title: "Which hashes spread similar keys badly?", Subtitle: fmt.Sprintf("%s on %s; the error that the keys add to the placement's own", text.Things(sample, "key"), nodeCount(hashNodes)),
		Caption: meanWhiskers + " Below the noise floor, a hash deals out consecutive keys more evenly than chance.", Columns: 2,
		Panels: onOneScale(each(shown, func(c contender) chart.Panel {
			panel := chart.Dots{Title: c.name, Rows: names, X: percentAxis("error of a node's load", 0.0001)}
			panel.Rules = []chart.Rule{{Name: "noise floor", Look: chart.Noise, Value: get(c, names[0], workload.UUIDs).noise}}
			for i, shape := range workload.Shapes() {
				panel.Series = append(panel.Series, dots(string(shape), chart.Look(i+3), names, func(hash string) stats.Estimate { return get(c, hash, shape).Estimate }))
			}
			return panel
		})),
	})
}
