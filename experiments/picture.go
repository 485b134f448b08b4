package experiments

import (
	"errors"
	"fmt"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

var picture = experiment{
	name: "picture", question: "What does a ring look like?",
	defaults: justTheRing, run: runPicture,
}

func runPicture(l *lab) error {
	const nodes, many = 4, 50
	arcs := report.Table{Columns: []string{"strategy", "vnodes", "nodes", "end", "node"}}
	var panels []chart.Panel
	for _, who := range l.contenders {
		for _, v := range []int{1, many} {
			ring := who.withVNodes(v)
			before := l.place(ring, nodes)
			if _, ok := before.(strategies.Ranger); !ok {
				l.omit(who, errors.New("it is not a ring with vnodes"))
				continue
			}
			after, err := before.Update(ring.cluster(l.seedFor("nodes"), nodes+1))
			if err != nil {
				return err
			}
			old, now := circleOf(ring, before, &arcs), circleOf(ring, after, &arcs)
			m := measure.HashSpace(0, 0).Movement(before, after)
			old.Title, now.Title = who.name+", "+text.Things(v, "vnode"), "after E joins"
			now.Middle = append(now.Middle, text.Percent(m.Moved)+" moved", "from "+nodeCount(m.Donors))
			panels = append(panels, old, now)
			l.finding("In one small %s with %s, a fifth node takes %s of the keys, from %s; its fair share is %s.",
				who.name, text.Things(v, "vnode"), text.Percent(m.Moved), nodeCount(m.Donors), text.Percent(m.Minimum))
		}
	}
	if l.save("arcs", arcs); l.Check {
		return nil
	}
	l.draw("ring", chart.Chart{
		Title: "What do vnodes do to a ring?", Subtitle: "Four nodes, before and after a fifth joins; one draw", Columns: 2, Panels: panels,
		Caption: "Hashes run clockwise from the top. A key belongs to the first point at or after its hash, so each arc has the colour of the point that ends it.",
	})
	l.method("The arcs are the exact ranges of one cluster.")
	return nil
}

// circleOf describes a ring, and adds its arcs to a table.
func circleOf(who contender, p strategies.Placement, table *report.Table) chart.Circle {
	b, r := measure.HashSpace(0, 0).Balance(p), p.(strategies.Ranger)
	c := chart.Circle{Middle: []string{"peak " + text.Rough(b.Peak) + ", min " + text.Rough(b.Min)}}
	for i := range p.Nodes() {
		c.Nodes = append(c.Nodes, fmt.Sprintf("%c", 'A'+i))
	}
	for last, node := range r.Ranges() {
		end := float64(last) / float64(r.Space().Last)
		c.Arcs = append(c.Arcs, chart.Arc{End: end, Node: node})
		table.Add(who.identity()[0], report.Int(who.vnodes()), report.Int(len(c.Nodes)), report.Percent(end), report.Text(c.Nodes[node]))
	}
	return c
}
