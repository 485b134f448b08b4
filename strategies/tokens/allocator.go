package tokens

import (
	"math"

	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/queue"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
)

// A span is the range that a token ends.
type span struct{ end, width uint64 }

func wider(a, b span) bool { return a.width > b.width || a.width == b.width && a.end < b.end }

type holder struct {
	node          int
	weight, owned float64
	spans         []span
	widest        *queue.Queue[span] // made of spans when the node first gives
}

func fuller(a, b *holder) bool {
	x, y := a.owned*b.weight, b.owned*a.weight
	return x > y || x == y && a.node < b.node
}

// An allocator knows who owns what while tokens are added.
type allocator struct {
	last    uint64 // of the space
	holders []holder
	donors  *queue.Queue[*holder] // nil while a present node grows
	weight  float64               // of the nodes that have tokens
}

func newAllocator(r roster.Roster, width int, kept circle.Points) *allocator {
	a := &allocator{last: math.MaxUint64 >> (64 - width), holders: make([]holder, len(r.Nodes()))}
	counts, spans := make([]int, len(a.holders)), make([]span, kept.Len())
	for _, node := range kept.All() {
		counts[node]++
	}
	for node, n := range counts {
		a.holders[node], spans = holder{node: node, weight: r.Weight(node), spans: spans[:0:n]}, spans[n:]
		if n > 0 {
			a.weight += r.Weight(node)
		}
	}
	for i := range kept.Len() {
		end, node := kept.At(i)
		start, _ := kept.At((i + kept.Len() - 1) % kept.Len())
		if kept.Len() == 1 {
			start++
		}
		a.holders[node].add(span{end, (end - start) & a.last})
	}
	return a
}

func (h *holder) add(s span) {
	h.owned += float64(s.width)
	if h.widest != nil {
		h.widest.Push(s)
	} else {
		h.spans = append(h.spans, s)
	}
}

// donorsOf returns the queue of every other node that has tokens, or nil if there is none.
func (a *allocator) donorsOf(taker *holder) *queue.Queue[*holder] {
	var donors []*holder
	for i := range a.holders {
		if h := &a.holders[i]; h != taker && len(h.spans) > 0 {
			donors = append(donors, h)
		}
	}
	if donors == nil {
		return nil
	}
	return queue.New(donors, fuller)
}

// give adds n tokens of a node to points, so as to bring it to its fair share of the nodes so far.
func (a *allocator) give(node, n int, points *circle.Points) {
	taker := &a.holders[node]
	joining := len(taker.spans) == 0
	if joining {
		a.weight += taker.weight
		taker.spans = make([]span, 0, n)
	}
	if a.donors == nil || !joining {
		a.donors = a.donorsOf(taker)
	}
	if a.donors == nil {
		a.giveAlone(taker, n, points)
		return
	}
	fair := float64(a.last) * taker.weight / a.weight
	for ; n > 0; n-- {
		donor := *a.donors.Top()
		piece := donor.cut((fair-taker.owned)/float64(n), a.last)
		a.donors.Fix()
		taker.add(piece)
		points.Add(piece.end, node)
	}
	a.donors.Push(taker)
}

// giveAlone spreads the tokens of the only node evenly.
func (a *allocator) giveAlone(only *holder, n int, points *circle.Points) {
	if len(only.spans) == 0 {
		only.add(span{a.last, a.last})
		points.Add(a.last, only.node)
		n--
	}
	width := float64(a.last) / float64(len(only.spans)+n)
	for range n {
		piece := only.cut(width, a.last)
		only.add(piece)
		points.Add(piece.end, only.node)
	}
}

// cut takes a piece from the front of the holder's widest range, and leaves at least a hundredth of the range.
func (h *holder) cut(wanted float64, last uint64) span {
	if h.widest == nil {
		h.widest = queue.New(h.spans, wider)
	}
	from := h.widest.Top()
	width := min(uint64(max(1, min(wanted, 0.99*float64(from.width)))), from.width)
	from.width -= width
	piece := span{(from.end - from.width) & last, width}
	h.owned -= float64(width)
	h.widest.Fix()
	return piece
}
