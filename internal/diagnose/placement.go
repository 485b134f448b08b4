package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ringlab-suite/ringlab/internal/lineup"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
	"github.com/ringlab-suite/ringlab/strategies/ring"
)

// noticeable is the least share of the load that a finding mentions.
const noticeable = 0.001

// examinePlacement looks at the hash space alone, whatever the keys.
func (d *Diagnosis) examinePlacement() {
	single := d.Space
	if d.Copies > 1 {
		single = d.space().Balance(d.Placement)
	}
	points, isRing := takeCensus(d.Placement, single)
	pinned := slices.ContainsFunc(d.Placement.Nodes(), func(n strategies.Node) bool { return n.Tokens != nil })
	unlikely := isRing && points.beyondChance(single)
	if unlikely && !pinned {
		d.weakHash(single)
	}
	if isRing {
		d.collisions(points)
	}
	d.orderDependent()
	d.starved()
	d.unserved()
	weights := measure.Weights(d.Placement.Nodes())
	if weights == nil || !d.misses(d.Space) {
		return
	}
	// The point counts themselves may be to blame, before any chance.
	miscounted := !isRing || points.expected(single.Fair).Peak > d.Target
	floor := sizing.CopiesFloor(weights, d.Copies).Peak
	switch explained := d.found("weak-hash") || miscounted && (d.ignoresWeights() || d.found("collisions")); {
	case d.Copies > 1 && floor > d.Target:
		d.find("copies-floor", "With %d copies on these weights the peak tends to %s at any vnode count: a node holds at most one copy "+
			"of a key, so light nodes take more than their weight. Use fewer copies, closer weights or more nodes.", d.Copies, text.Ratio(floor))
	case explained:
	case isRing && !unlikely:
		d.fewVNodes(floats.Sum(points.kept), weights)
	default:
		d.find("uneven", "The placement itself gives %s %s times its fair share of the hash space. Rebalance it or raise its options, "+
			"or see what ringlab compare recommends.", d.name(d.Space.Busiest()), text.Ratio(d.Space.Peak))
	}
}

func (d Diagnosis) name(node int) string { return text.Quote(d.Placement.Nodes()[node].Name) }

func (d *Diagnosis) weakHash(b measure.Balance) {
	nodes := d.Placement.Nodes()
	good, advice := d.goodHash()
	if p, err := good.Build(nodes); err == nil {
		better := d.space().Balance(p)
		advice = fmt.Sprintf("On the same names, %s gives stddev %s and peak %s. %s", catalog.Shorten(good), text.Percent(better.Stddev), text.Ratio(better.Peak), advice)
	}
	d.find("weak-hash", "The exact shares (stddev %s, peak %s, min %s) are far beyond chance for this many points: the hash does not spread "+
		"them evenly. %s", text.Percent(b.Stddev), text.Ratio(b.Peak), text.Ratio(b.Min), advice)
}

// goodHash returns the strategy with a better hash if it can have one, and else a plain ring of as many points.
func (d Diagnosis) goodHash() (strategies.Strategy, string) {
	for _, name := range []string{"xxhash", "md5"} {
		if s, ok := lineup.With(d.Strategy, "hash", name); ok && s.String() != d.Strategy.String() {
			return s, "Change the hash, which moves most keys once; more vnodes help only erratically."
		}
	}
	each := measure.TotalPoints(d.Placement) / floats.Sum(measure.Weights(d.Placement.Nodes()))
	s, _ := lineup.With(ring.New(), "vnodes", fmt.Sprintf("%.0f", max(1, each)))
	return s, "Give the system a better hash if it takes one, or try other node names."
}

func (d *Diagnosis) collisions(c census) {
	const ofANode, ofAll = 0.05, 0.01
	loss := func(i int) float64 { return c.lost[i] / max(1, c.lost[i]+c.kept[i]) }
	var losers []int
	for i := range c.lost {
		if c.lost[i] > 0 {
			losers = append(losers, i)
		}
	}
	slices.SortStableFunc(losers, func(a, b int) int { return cmp.Compare(loss(b), loss(a)) })
	lost, all := floats.Sum(c.lost), floats.Sum(c.lost)+floats.Sum(c.kept)
	if losers == nil || loss(losers[0]) < ofANode && lost < ofAll*all {
		return
	}
	cases := make([]string, len(losers))
	for k, i := range losers {
		cases[k] = fmt.Sprintf("%s loses %s of %s (to %s)", d.name(i), text.Count(c.lost[i]), text.Count(c.lost[i]+c.kept[i]), d.name(c.rival[i]))
	}
	d.find("collisions", "%s of %s points coincide with another and take no load: %s. Rename the nodes so that no name is the start or "+
		"the end of another, or use a wider hash.", text.Count(lost), text.Count(all), text.List(cases, 5))
}

// orderDependent is for strategies that each client computes from its own list. Those with a history are handed out whole.
func (d *Diagnosis) orderDependent() {
	if t := d.Strategy.Traits(); t.OrderFree || !t.HistoryFree {
		return
	}
	nodes := slices.Clone(d.Placement.Nodes())
	slices.Reverse(nodes)
	reversed, err := d.Strategy.Build(nodes)
	if err != nil {
		return
	}
	if moved := d.space().Movement(d.Placement, reversed).Moved; moved >= noticeable {
		d.find("order-dependent", "A client that lists the nodes in reverse would disagree on %s of the keys. Give every client the same order, "+
			"or fixed ids where the system has them.", text.Percent(moved))
	}
}

func (d Diagnosis) ignoresWeights() bool {
	weights := measure.Weights(d.Placement.Nodes())
	return !d.Strategy.Traits().Weights && weights != nil && slices.Min(weights) != slices.Max(weights)
}

func (d *Diagnosis) starved() {
	if d.ignoresWeights() {
		heaviest, up := floats.MaxIdx(d.Space.Fair), float64(len(measure.Weights(d.Placement.Nodes())))
		d.find("starved-node", "%s ignores weights: %s has a fair share of %s, but can expect only %s, like every other node. "+
			"Run several instances on a strong machine, or use a strategy with weights.",
			catalog.Shorten(d.Strategy), d.name(heaviest), text.Percent(d.Space.Fair[heaviest]), text.Percent(1/up))
	}
	var names []string
	pointless := d.Points != nil
	for i, fair := range d.Space.Fair {
		if fair > 0 && d.Space.Shares[i] == 0 && d.Space.Method == measure.Exact {
			names, pointless = append(names, d.name(i)), pointless && d.Points[i] == 0
		}
	}
	switch {
	case names == nil:
	case pointless:
		d.find("starved-node", "No key goes to %s: so small a share of the total weight rounds down to no points. Bring the weights closer together.", text.List(names, 5))
	case d.Points != nil:
		d.find("starved-node", "No key goes to %s: no point of theirs is ever reached. Mend the hash or the collisions.", text.List(names, 5))
	default:
		d.find("starved-node", "No key goes to %s: the table has no entry for them. Rebalance, or bring the weights closer together.", text.List(names, 5))
	}
}

func (d *Diagnosis) unserved() {
	if d.Balance.Busiest() == strategies.NoOwner {
		d.find("unserved", "No node is up, so there is no fair share to meet: the load goes to backups, or nowhere. Restore a node.")
	} else if share := d.Balance.Unserved(); share >= noticeable {
		d.find("unserved", "%s of the load has no fixed owner that is up. The system's own failover must serve it; else restore or remove the nodes that are down.", text.Percent(share))
	}
}
