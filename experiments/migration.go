package experiments

import (
	"math"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
)

var migration = experiment{
	name: "migration", question: "What moves?",
	defaults: algorithms, cellPoints: 3_000_000, run: runMigration,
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
