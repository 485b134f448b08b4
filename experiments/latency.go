package experiments

import (
	"fmt"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
)

var latency = experiment{
	name: "latency", question: "What does a lookup cost?",
	defaults: everyAlgorithm, onlyTimings: true, run: runLatency,
}

type latencySetting struct {
	sweep                   string
	nodes, vnodes, keyBytes int
	hash                    string
}

type latencyRun struct {
	*lab
	timings[latencySetting]
}

const latencyNodes = 100 // while something else is swept

var hashAlone = contender{name: "hash alone", look: chart.Reference}

func runLatency(l *lab) error {
	r := &latencyRun{lab: l}
	for _, part := range []func() error{r.byNodes, r.byVNodes, r.byHash, r.atPowersOfTwo} {
		if err := part(); err != nil {
			return err
		}
	}
	l.save("timings", r.table())
	l.method("%s Keys have %d bytes unless the sweep says otherwise; each key length has rounds of its own. The lookups are independent, so the processor overlaps them, "+
		"and nothing else competes for its caches: a busy service will see more, above all from large tables.", l.timingMethod(), keyLength)
	return nil
}

func (r *latencyRun) byNodes() error {
	sizes := scaled(r.lab, []int{3, 10, 30, 100, 300, 1000, 3000, 10_000}, []int{3, 10, 100, 1000})
	setting := func(n int) latencySetting { return latencySetting{sweep: "nodes", nodes: n, keyBytes: keyLength} }
	for _, n := range sizes {
		r.enter(hashAlone, setting(n), measure.HashAlone(hashes.Default().Sum))
		for _, who := range r.contenders {
			r.queue(r.lab, who, setting(n), n)
		}
	}
	if err := r.race(r.lab, r.timedKeys(keyLength)); err != nil {
		return err
	}
	time := func(c contender, n int) stats.Estimate { return r.get(c, setting(n), nanos) }
	for _, n := range []int{100, sizes[len(sizes)-1]} {
		r.finding("At %s a lookup takes %s; xxhash alone takes %s.", nodeCount(n),
			extremes(r.contenders, func(c contender) float64 { return time(c, n).Value }, text.Nanos), text.Nanos(time(hashAlone, n).Value))
	}
	r.draw("nodes", chart.Chart{
		Title: "What does a lookup cost as the cluster grows?", Subtitle: "16-byte keys, default options", Caption: medianBands, Columns: 3,
		Panels: multiples("", logAxis("nodes"), logAxis("ns a lookup"), curves(r.contenders, sizes, time), curves([]contender{hashAlone}, sizes, time)...),
	})
	shown := slices.DeleteFunc([]int{10, 100, 1000, 10_000}, func(n int) bool { return !slices.Contains(sizes, n) })
	r.section.Body.Table(byStrategy("Nanoseconds a lookup", each(shown, nodeCount), append([]contender{hashAlone}, r.contenders...), func(c contender) []report.Cell {
		return each(shown, func(n int) report.Cell { return report.Figure(withInterval(time(c, n), text.Rough)) })
	}))
	return nil
}

func (r *latencyRun) byVNodes() error {
	counts := scaled(r.lab, []int{1, 3, 10, 30, 100, 300, 1000, 3000, 10_000}, []int{1, 10, 100, 1000})
	rings := where(r.only("ring", "ring:search=binary", "ring:search=tree"), contender.hasVNodes)
	setting := func(v int) latencySetting { return latencySetting{"vnodes", latencyNodes, v, keyLength, ""} }
	for _, v := range counts {
		r.enter(hashAlone, setting(v), measure.HashAlone(hashes.Default().Sum))
		for _, who := range rings {
			r.queue(r.lab, who.withVNodes(v), setting(v), latencyNodes)
		}
	}
	if err := r.race(r.lab, r.timedKeys(keyLength)); err != nil {
		return err
	}
	time := func(c contender, v int) stats.Estimate { return r.get(c, setting(v), nanos) }
	r.finding("With 1,000 vnodes on %s, a ring takes %s.", nodeCount(latencyNodes), extremes(rings, func(c contender) float64 { return time(c, 1000).Value }, text.Nanos))
	r.draw("vnodes", chart.Chart{
		Title: "What do more vnodes cost each search?", Subtitle: nodeCount(latencyNodes) + ", 16-byte keys; the ring's default search is indexed", Caption: medianBands, Columns: 2,
		Panels: multiples("", logAxis("vnodes"), logAxis("ns a lookup"), curves(rings, counts, time), curves([]contender{hashAlone}, counts, time)...),
	})
	return nil
}

func (r *latencyRun) byHash() error {
	lengths, users := scaled(r.lab, []int{8, 16, 32, 64, 128, 256}, []int{8, 256}), r.only("ring")
	setting := func(h hashes.Hash, length int) latencySetting {
		return latencySetting{"hash", latencyNodes, 0, length, h.Name}
	}
	for _, length := range lengths {
		for _, h := range hashes.All() {
			r.enter(hashAlone, setting(h, length), measure.HashAlone(h.Sum))
			for _, who := range users {
				r.queue(r.lab, who.with("hash", h.Name), setting(h, length), latencyNodes)
			}
		}
		if err := r.race(r.lab, r.timedKeys(length)); err != nil {
			return err
		}
	}

	time := func(c contender, h hashes.Hash, length int) stats.Estimate {
		return r.get(c, setting(h, length), nanos)
	}
	rows := sortedBy(hashes.All(), func(h hashes.Hash) float64 { return time(hashAlone, h, 256).Value })
	panels := each([]int{8, 256}, func(length int) chart.Panel {
		return chart.Dots{
			Title: fmt.Sprint(length, "-byte keys"), Rows: each(rows, func(h hashes.Hash) string { return h.Name }), X: logAxis("ns a lookup"),
			Series: each(append(first(users), hashAlone), func(c contender) chart.Series {
				return dots(c.name, c.look, rows, func(h hashes.Hash) stats.Estimate { return time(c, h, length) })
			}),
		}
	})
	fastest, slowest := rows[0], rows[len(rows)-1]
	r.finding("On 256-byte keys the hash alone takes from %s (%s) to %s (%s).",
		text.Nanos(time(hashAlone, fastest, 256).Value), fastest.Name, text.Nanos(time(hashAlone, slowest, 256).Value), slowest.Name)
	r.draw("hashes", chart.Chart{
		Title: "How much of a lookup is the hash?", Subtitle: nodeCount(latencyNodes) + "; the data have the key lengths between these too",
		Caption: "Whiskers are 95% intervals of the median over rounds. A weak hash can also slow the search, by clumping the points.", Panels: onOneScale(panels),
	})
	return nil
}

// atPowersOfTwo times the best and the worst cluster sizes of the jump family.
func (r *latencyRun) atPowersOfTwo() error {
	powers, family := scaled(r.lab, []int{8, 32, 128, 512, 2048, 8192}, []int{8, 128}), r.only("jump", "jumpback")
	setting := func(n int) latencySetting {
		return latencySetting{sweep: "powers of two", nodes: n, keyBytes: keyLength}
	}
	for _, n := range powers {
		for _, who := range family {
			r.queue(r.lab, who, setting(n), n)
			r.queue(r.lab, who, setting(n+1), n+1)
		}
	}
	if err := r.race(r.lab, r.timedKeys(keyLength)); err != nil {
		return err
	}
	var panels []chart.Panel
	for extra, title := range []string{"2^k nodes", "2^k + 1 nodes"} {
		series := curves(family, powers, func(c contender, n int) stats.Estimate { return r.get(c, setting(n+extra), nanos) })
		panels = append(panels, multiples(title, logAxis("nodes"), chart.Axis{Label: "ns a lookup", Cover: []float64{0}}, series)...)
	}
	r.finding("Going from 128 to 129 nodes multiplies the time by a factor %s.", extremes(family, func(c contender) float64 {
		return r.get(c, setting(129), nanos).Value / r.get(c, setting(128), nanos).Value
	}, text.Rough))
	r.draw("powers-of-two", chart.Chart{
		Title: "Does one node past a power of two slow a lookup?", Subtitle: "16-byte keys", Caption: medianBands, Columns: 2, Panels: onOneScale(panels),
	})
	return nil
}
