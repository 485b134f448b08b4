package experiments

import (
	"fmt"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
)

var churn = experiment{
	name: "churn", question: "What does a long history of joins and leaves cost?",
	defaults: algorithms, cellPoints: 100_000_000, run: runChurn,
}

type history struct{ nodes, steps int }

const (
	overMinimum   metric = "moved_over_minimum"
	laterStddev   metric = "stddev_in_second_half"
	checkpoints          = 10
	balanceFactor        = 50 // times the keys of a step
)

// churnTrial keeps the size within a fifth of where it starts, and brings it back there at each checkpoint.
func churnTrial(t *trial[history], keys int) error {
	h, random := t.setting, workload.Random(t.seed)
	waiting := t.who.cluster(t.seed, h.nodes+h.steps)[h.nodes:]
	p, err := t.build()
	var total, needed, later float64
	for step, between := 0, h.steps/checkpoints; err == nil; step++ {
		if step%between == 0 {
			t.at = float64(step)
			b := measure.HashSpace(t.seed, balanceFactor*keys).Balance(p)
			if t.recordBalance(b); 2*step > h.steps {
				later += b.Stddev / (checkpoints / 2)
			}
			if step == h.steps {
				t.record(laterStddev, later, b.Method, b.Noise)
				break
			}
		}
		nodes := slices.Clone(p.Nodes())
		drift, joins := len(nodes)-h.nodes, random.IntN(2) == 0
		if reach := min(h.nodes/5, between-step%between); drift >= reach || -drift >= reach {
			joins = drift < 0
		}
		if leaver := random.IntN(len(nodes)); joins {
			nodes = append(nodes, waiting[step])
		} else {
			nodes = slices.Delete(nodes, leaver, leaver+1)
		}
		before := p
		if p, err = p.Update(nodes); err == nil {
			m := measure.HashSpace(t.seed+uint64(step), keys).Movement(before, p)
			if total, needed = total+m.Moved, needed+m.Minimum; step == h.steps-1 {
				t.at = float64(h.steps)
				t.record(moved, total, m.Method, 0)
				t.record(minimum, needed, measure.Exact, 0)
				t.record(overMinimum, total/needed, m.Method, 0)
			}
		}
	}
	return err
}

func runChurn(l *lab) error {
	h, keys := scaled(l, history{50, 400}, history{20, 20}), scaled(l, 2000, 1000)
	s := &sweep[history]{file: "churn", at: "step", most: scaled(l, 12, 3), trial: func(t *trial[history]) error { return churnTrial(t, keys) }}
	for _, who := range l.contenders {
		s.add(who, h, work{nodes: h.nodes, builds: float64(h.steps) / 4, moving: 2 * h.steps * keys}) // an update is cheaper than a build
	}
	if err := s.run(l); err != nil || l.Check {
		return err
	}
	get := func(c contender, m metric, step int) figure { return s.getAt(c, h, m, float64(step)) }
	waste := func(c contender) float64 { return get(c, overMinimum, h.steps).Value }
	l.finding("Over %d joins and leaves on about %s, the total movement is the minimum times %s.", h.steps, nodeCount(h.nodes), typicalAndWorst(l.contenders, waste))
	decayed := where(l.contenders, func(c contender) bool { return get(c, laterStddev, h.steps).Low > get(c, stddev, 0).High+1e-6 })
	for _, c := range decayed {
		l.finding("The stddev of %s grows from %s to %s, on average over the second half.", c.prose(), text.Percent(get(c, stddev, 0).Value), text.Percent(get(c, laterStddev, h.steps).Value))
	}
	if steady := len(ranked(l.contenders, waste)) - len(decayed); steady > 0 {
		l.finding("For %d of the strategies, stddev does not grow beyond its intervals.", steady)
	}
	rows, subtitle := ranked(l.contenders, waste), fmt.Sprintf("%d random joins and leaves on about %s", h.steps, nodeCount(h.nodes))
	l.draw("movement", chart.Chart{
		Title: "How much more than the minimum does churn move?", Subtitle: subtitle, Caption: meanWhiskers,
		Panels: []chart.Panel{dotPanel("", logAxis("total moved ÷ total minimum"), rows, func(c contender) stats.Estimate { return get(c, overMinimum, h.steps).Estimate }, ideal("minimum", 1))},
	})
	var steps []int
	for i := range checkpoints + 1 {
		steps = append(steps, i*h.steps/checkpoints)
	}
	lines := l.only("ring", "multiprobe", "anchor", "slots", "tokens")
	floors := each(first(where(lines, func(c contender) bool { return get(c, stddev, 0).noise > 0 })), func(c contender) chart.Series {
		return curve("noise floor of sampled lines", chart.Noise, steps, func(step int) stats.Estimate { return stats.Exactly(get(c, stddev, step).noise) })
	})
	l.draw("balance", chart.Chart{
		Title: "Does balance decay with churn?", Subtitle: subtitle, Caption: meanBands, Columns: 2,
		Panels: multiples("", chart.Axis{Label: "changes so far"}, percentAxis("stddev", 0.0001), curves(lines, steps, func(c contender, step int) stats.Estimate { return get(c, stddev, step).Estimate }), floors...),
	})
	l.section.Body.Table(byStrategy("Over the whole history ("+sampledMark+")", []string{"times a key moves", "÷ minimum", "stddev at the start", "in the second half"}, rows, func(c contender) []report.Cell {
		return []report.Cell{
			get(c, moved, h.steps).shown(text.Rough), get(c, overMinimum, h.steps).shown(text.Rough), get(c, stddev, 0).shown(text.Percent), get(c, laterStddev, h.steps).shown(text.Percent),
		}
	}))
	l.method("A new node joins at the end of the list, or a random one leaves. The size stays within a fifth of %d, and is %[1]d whenever balance is measured. "+
		"Sampled cells place %s a step, and %s for balance. Figures are means over up to %d independent histories.", h.nodes, text.Things(keys, "key"), text.Count(balanceFactor*keys), s.most)
	return nil
}
