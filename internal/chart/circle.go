package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Circle is a ring drawn as coloured arcs, clockwise from the top, with a few lines of text in the middle.
type Circle struct {
	Title  string
	Nodes  []string
	Arcs   []Arc
	Middle []string
}

// An Arc ends at a fraction of the circle, starts where the one before ends, and belongs to one of the Nodes.
type Arc struct {
	End  float64
	Node int
}

func (r Circle) heading() string { return r.Title }
func (r Circle) height() length  { return 220 }

func (r Circle) legend() []Series {
	entries := make([]Series, len(r.Nodes))
	for i, name := range r.Nodes {
		entries[i] = Series{Name: name, Look: Look(i)}
	}
	return entries
}

func (r Circle) draw(c canvas) {
	radius := min(c.Size().X, c.Size().Y)/2 - 22
	on := func(fraction float64, radius length) vg.Point {
		sin, cos := math.Sincos(2 * math.Pi * fraction)
		return c.Center().Add(vg.Point{X: radius * length(sin), Y: radius * length(cos)})
	}
	start := 0.0
	for _, arc := range r.Arcs {
		var outer, inner []vg.Point
		steps := 1 + int(200*(arc.End-start))
		for i := range steps + 1 {
			part := (arc.End - start) * float64(i) / float64(steps)
			outer, inner = append(outer, on(start+part, radius+9)), append(inner, on(arc.End-part, radius-9))
		}
		c.FillPolygon(Look(arc.Node).color(), append(outer, inner...))
		if len(r.Arcs) <= 2*len(r.Nodes) && arc.End < 1 {
			Look(arc.Node).mark(c, on(arc.End, radius+16))
		}
		start = arc.End
	}
	for i, line := range r.Middle {
		y := lineHeight * (length(len(r.Middle)-1)/2 - length(i))
		c.FillText(aligned(plain(), draw.XCenter, draw.YCenter), c.Center().Add(vg.Point{Y: y}), line)
	}
}

// Data implements Panel.
func (r Circle) Data() []Series { return []Series{{Points: make([]Point, len(r.Arcs))}} }
