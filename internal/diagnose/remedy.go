package diagnose

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

// fewVNodes says which count meets the target: on these very names, and by theory on any.
func (d *Diagnosis) fewVNodes(points float64, weights []float64) {
	each := points / floats.Sum(weights)
	message := fmt.Sprintf("The peak of %s is within what chance gives with %s for a unit of weight.", text.Ratio(d.Space.Peak), text.Things(each, "point"))
	target := sizing.Target{Metric: sizing.Peak, Limit: d.Target, Confidence: 0.99}
	if d.Copies == 1 && d.Strategy.Traits().HistoryFree && target.Check() == nil {
		if vnodes := target.ByTheory(weights); float64(vnodes) > each {
			message += fmt.Sprintf(" An ideal ring meets %s in 99%% of clusters with %s.", text.Target(d.Target), text.Things(vnodes, "vnode"))
		}
	}
	if sizable, ok := d.Strategy.(strategies.Sizable); ok {
		d.find("few-vnodes", "%s %s", message, d.turnUp(sizable.Knob(), points))
	} else {
		d.find("few-vnodes", "%s This system has no setting for that; see what ringlab compare recommends.", message)
	}
}

// turnUp raises a setting, by about a quarter at a time, until the ring has more points than now and meets the target.
func (d Diagnosis) turnUp(knob strategies.Knob, now float64) string {
	const affordable = 1_000_000 // points
	for value, points := knob.Step, 0.0; value <= knob.Max && points < affordable && now < affordable; value += knob.Step * (1 + value/knob.Step/4) {
		s, nodes, err := knob.Turn(d.Placement.Nodes(), value)
		if err != nil {
			break
		}
		p, err := s.Build(nodes)
		if err != nil {
			break
		}
		if points = measure.TotalPoints(p); points <= now {
			continue
		}
		if b := d.space().WithCopies(d.Copies).Balance(p); b.Peak <= d.Target {
			return fmt.Sprintf("These very nodes meet it with %s at %s, where they peak at %s; ringlab size gives a value that is safe whatever the names.",
				knob.Setting, text.Count(value), text.Ratio(b.Peak))
		}
	}
	return fmt.Sprintf("Raise %s; ringlab size says how far, and what that costs.", knob.Setting)
}
