package experiments

import (
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

var migration = experiment{"migration", "What moves?", algorithms, 3_000_000, runMigration}

// A resize is a change of membership.
type resize string

const (
	addOne       resize = "add one"
	removeFirst  resize = "remove the first"
	removeMiddle resize = "remove a middle one"
	removeLast   resize = "remove the last"
	growAFifth   resize = "grow by 20%"
	double       resize = "double"
)

// size returns how many of n nodes there are afterwards.
func (r resize) size(n int) int {
	switch r {
	case addOne:
		return n + 1
	case growAFifth:
		return n + (n+4)/5
	case double:
		return 2 * n
	default:
		return n - 1
	}
}

// apply returns the list after the change to a contender's cluster of n nodes.
func (r resize) apply(who contender, seed uint64, n int) []strategies.Node {
	switch r {
	case removeFirst:
		return who.cluster(seed, n)[1:]
	case removeMiddle:
		return slices.Delete(who.cluster(seed, n), n/2, n/2+1)
	default:
		return who.cluster(seed, r.size(n))
	}
}

// measure makes the change to the placement of a cluster.
func (r resize) measure(who contender, p strategies.Placement, seed uint64, keys int) (measure.Movement, error) {
	after, err := p.Update(r.apply(who, seed, len(p.Nodes())))
	if err != nil {
		return measure.Movement{}, err
	}
	return measure.HashSpace(seed, keys).Movement(p, after), nil
}

type migrationSetting struct {
	nodes  int
	change resize
}

const donors metric = "donors"

func (l *lab) movementKeys() int { return scaled(l, 200_000, 5000) }

func runMigration(l *lab) error {
	sizes, changes := scaled(l, []int{3, 10, 30, 100, 1000}, []int{3, 10, 100}), []resize{addOne, growAFifth, double, removeFirst, removeMiddle, removeLast}
	s := &sweep[migrationSetting]{
		file: "migration",
		trial: func(t *trial[migrationSetting]) error {
			p, err := t.build()
			if err != nil {
				return err
			}
			m, err := t.setting.change.measure(t.who, p, t.seed, l.movementKeys())
			t.recordMovement(m, "")
			t.record(donors, float64(m.Donors), m.Method, 0)
			return err
		},
	}
	for _, who := range l.contenders {
		for _, n := range sizes {
			for _, change := range changes {
				s.add(who, migrationSetting{n, change}, work{nodes: n, builds: 2, moving: 2 * l.movementKeys()})
			}
		}
	}
	if err := s.run(l); err != nil || l.Check {
		return err
	}
	get := func(c contender, change resize, m metric) figure { return s.get(c, migrationSetting{100, change}, m) }
	even := where(l.contenders, contender.unweighted)
	for _, change := range []resize{addOne, removeMiddle} {
		wasteful := where(even, func(c contender) bool { return get(c, change, needless).Value > 0 })
		if measured := ranked(even, func(c contender) float64 { return get(c, change, moved).Value }); len(measured) > 0 {
			waste := "None moves any needlessly."
			if len(wasteful) > 0 {
				waste = "Needless movement: " + text.List(each(wasteful, func(c contender) string { return c.name + " " + text.Percent(get(c, change, needless).Value) }), 8) + "; the rest have none."
			}
			l.finding("To %s of 100 nodes, %s of the keys must move. %s", map[resize]string{addOne: "add one to a cluster", removeMiddle: "remove a middle one"}[change],
				text.Percent(get(measured[0], change, minimum).Value), waste)
		}
	}
	drawMigration(l, s, sizes, changes)
	l.section.Body.Table(byStrategy("Moved on 100 nodes ("+sampledMark+")", append(each(changes, func(r resize) string { return string(r) }), "donors on adding one"), l.contenders,
		func(c contender) []report.Cell {
			return append(each(changes, func(r resize) report.Cell { return get(c, r, moved).shown(text.Percent) }), get(c, addOne, donors).shown(text.Count[float64]))
		}))
	l.method("Each change goes through Update, so history counts. Movement is exact where both sides list ranges of one space, and else comes from %s a cluster. "+
		"Donors are the nodes that give up keys. %s", text.Things(l.movementKeys(), "random key"), l.repeats())
	return nil
}

func drawMigration(l *lab, s *sweep[migrationSetting], sizes []int, changes []resize) {
	get := func(c contender, n int, change resize, m metric) figure {
		return s.get(c, migrationSetting{n, change}, m)
	}
	rows := ranked(l.contenders, func(c contender) float64 { return get(c, 100, removeMiddle, moved).Value })
	l.draw("changes", chart.Chart{
		Title: "What does each change move?", Subtitle: "From 100 nodes", Caption: meanWhiskers, Columns: 3,
		Panels: onOneScale(each(changes, func(change resize) chart.Panel {
			panel := dotPanel(string(change), percentAxis("keys moved", 0.001), rows, func(c contender) stats.Estimate { return get(c, 100, change, moved).Estimate })
			panel.Series = append(panel.Series, dots("minimum", chart.Reference, rows, func(c contender) stats.Estimate {
				return stats.Exactly(get(c, 100, change, minimum).Value)
			}))
			return panel
		})),
	})
	var panels []chart.Panel
	for _, change := range []resize{addOne, removeMiddle} {
		series := curves(l.only("modn", "ring", "jump", "maglev", "anchor"), sizes, func(c contender, n int) stats.Estimate { return get(c, n, change, moved).Estimate })
		floor := reference("minimum", sizes, func(n int) float64 { return 1 / math.Max(float64(n), float64(change.size(n))) })
		panels = append(panels, multiples(string(change), logAxis("nodes before"), percentAxis("keys moved", 0.0001), series, floor)...)
	}
	l.draw("sizes", chart.Chart{
		Title: "Does a larger cluster make a change cheaper?", Subtitle: "Default options; sampled strategies stop at 100 nodes", Caption: meanBands, Columns: 2, Panels: onOneScale(panels),
	})
}
