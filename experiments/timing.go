package experiments

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

const (
	nanos     metric = "lookup_ns"
	heldBytes metric = "bytes"
)

const (
	keyLength       = 16
	mostTimedPoints = 4_000_000 // in one of several placements that are held together
)

// timings are medians of repeated rounds on one cluster. The fields of S are their columns.
type timings[S comparable] struct {
	rows    []timed[S]
	waiting []measure.Locator // for the last rows
}

type timed[S comparable] struct {
	who     contender
	setting S
	metric  metric
	stats.Estimate
}

func (l *lab) effort() measure.Effort {
	return scaled(l, measure.Effort{Rounds: 15, Lookups: 40_000}, measure.Effort{Rounds: 7, Lookups: 3000})
}

func (l *lab) timedKeys(length int) [][]byte {
	return workload.Keys(l.seedFor("keys"), 2*l.effort().Lookups, length)
}

func (l *lab) timingMethod() string {
	return fmt.Sprintf("Lookups are timed alone, on pre-generated random keys. All the strategies and settings of a sweep take turns in each of %d rounds; a turn reads its keys, warms the caches "+
		"with %s and then times as many, and the figure is the median round.", l.effort().Rounds, text.Things(l.effort().Lookups, "lookup"))
}

// place builds a contender for timing, or leaves it out and returns nil.
func (l *lab) place(who contender, nodes int) (p strategies.Placement) {
	size, err := footprintOf(who, nodes)
	if err = cmp.Or(who.err, err); err == nil && size.points > mostTimedPoints {
		err = errTooLarge
	}
	if err == nil {
		p, err = who.strategy.Build(who.cluster(l.seedFor("nodes"), nodes))
	}
	if err != nil {
		l.omit(who, err)
		return nil
	}
	return p
}

// queue builds a contender for the next race, and reports whether it could.
func (t *timings[S]) queue(l *lab, who contender, setting S, nodes int) bool {
	who = who.on(nodes)
	p := l.place(who, nodes)
	if p != nil {
		t.enter(who, setting, p)
	}
	return p != nil
}

func (t *timings[S]) enter(who contender, setting S, locator measure.Locator) {
	t.rows, t.waiting = append(t.rows, timed[S]{who: who, setting: setting, metric: nanos}), append(t.waiting, locator)
}

// race times all that wait, in turns. Figures that will be compared belong in one race: between two, the machine's
// speed may drift.
func (t *timings[S]) race(l *lab, keys [][]byte) error {
	times, err := measure.Latency(l.ctx, t.waiting, keys, l.effort())
	for i, e := range times {
		t.rows[len(t.rows)-len(times)+i].Estimate = e
	}
	t.waiting = nil
	return err
}

// weigh records the bytes that a contender holds. It must not come between a queue and its race.
func (t *timings[S]) weigh(l *lab, who contender, setting S, nodes int) error {
	who = who.on(nodes)
	bytes, err := measure.Bytes(who.strategy, who.cluster(l.seedFor("nodes"), nodes))
	t.rows = append(t.rows, timed[S]{who, setting, heldBytes, stats.Exactly(float64(bytes))})
	return cmp.Or(l.ctx.Err(), err)
}

// An entrant is a contender at one setting.
type entrant[S comparable] struct {
	who     contender
	setting S
	nodes   int
}

// price times the entrants' lookups in one race, and weighs their placements.
func (t *timings[S]) price(l *lab, entrants []entrant[S]) error {
	var built []entrant[S]
	for _, e := range entrants {
		if t.queue(l, e.who, e.setting, e.nodes) {
			built = append(built, e)
		}
	}
	err := t.race(l, l.timedKeys(keyLength))
	for _, e := range built {
		if err == nil {
			err = t.weigh(l, e.who, e.setting, e.nodes)
		}
	}
	return err
}

func (t *timings[S]) get(who contender, setting S, m metric) stats.Estimate {
	for _, row := range t.rows {
		if row.who.name == who.name && row.setting == setting && row.metric == m {
			return row.Estimate
		}
	}
	return stats.Exactly(math.NaN())
}

func (t *timings[S]) table() report.Table {
	table := report.Table{Columns: slices.Concat([]string{"strategy", "weights"}, columnsOf[S](), []string{"metric", "median", "ci_low", "ci_high"})}
	for _, row := range t.rows {
		table.Add(slices.Concat(row.who.identity(), cellsOf(row.setting), []report.Cell{report.Text(string(row.metric))}, numbers(row.Value, row.Low, row.High))...)
	}
	return table
}
