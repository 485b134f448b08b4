package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// Scatter is a panel in which each series is one point, labelled where it lies.
type Scatter struct {
	Title  string
	X, Y   Axis
	Series []Series
	Noise  float64 // the height of a dotted line, if above 0
}

func (s Scatter) heading() string  { return s.Title }
func (s Scatter) height() length   { return 300 }
func (s Scatter) legend() []Series { return nil }

func (s Scatter) draw(c canvas) {
	f := drawAxes(c, s.X, settings(s.Series), &s.Y, Span(s.Series...))
	var taken []vg.Rectangle
	if y := f.at(0, s.Noise).Y; s.Noise > 0 {
		f.StrokeLine2(Noise.line(), f.Min.X, y, f.Max.X, y)
		taken = append(taken, box(vg.Point{X: f.Center().X, Y: y}, vg.Point{X: f.Size().X, Y: 1}))
	}
	// Points that touch share one label, a name a line.
	type crowd struct {
		at    vg.Point
		names []string
	}
	var crowds []crowd
	for _, series := range s.Series {
		at := f.at(series.Points[0].X, s.Y.clamp(series.Points[0].Value))
		series.Look.mark(f.canvas, at)
		taken = append(taken, box(at, vg.Point{X: 10, Y: 10}))
		i := slices.IndexFunc(crowds, func(c crowd) bool { return math.Hypot(float64(c.at.X-at.X), float64(c.at.Y-at.Y)) < 8 })
		if i < 0 {
			i, crowds = len(crowds), append(crowds, crowd{at: at})
		}
		crowds[i].names = append(crowds[i].names, text.Clip(series.Name, 40))
	}
	slices.SortStableFunc(crowds, func(a, b crowd) int { return len(b.names) - len(a.names) })
	for _, c := range crowds {
		at, name := c.at, strings.Join(c.names, "\n")
		label, distance := freeSpot(at, vg.Point{X: plain().Width(name) + 4, Y: 14 * length(len(c.names))}, f.Rectangle, taken)
		taken = append(taken, label)
		if distance > 10 {
			nearest := vg.Point{X: min(max(at.X, label.Min.X), label.Max.X), Y: min(max(at.Y, label.Min.Y), label.Max.Y)}
			f.StrokeLines(draw.LineStyle{Color: grey, Width: 0.7}, []vg.Point{at, nearest})
		}
		f.FillText(aligned(plain(), draw.XCenter, draw.YCenter), label.Min.Add(label.Size().Scale(0.5)).Add(vg.Point{Y: 1}), name)
	}
}

func box(centre, size vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: centre.Sub(size.Scale(0.5)), Max: centre.Add(size.Scale(0.5))}
}

// freeSpot returns the nearest place for a label that lies inside the panel and covers nothing.
func freeSpot(at, size vg.Point, panel vg.Rectangle, taken []vg.Rectangle) (spot vg.Rectangle, distance length) {
	for distance = 7; distance < 200; distance += 7 {
		for _, turn := range []float64{0, 0.5, 0.25, 0.75, 0.125, 0.375, 0.875, 0.625} {
			sin, cos := math.Sincos(2 * math.Pi * turn)
			spot = box(at.Add(vg.Point{
				X: distance*length(cos) + size.X/2*length(math.Round(cos)),
				Y: distance*length(sin) + size.Y/2*length(math.Round(sin)),
			}), size)
			inside := spot.Min.X >= panel.Min.X && spot.Max.X <= panel.Max.X && spot.Min.Y >= panel.Min.Y && spot.Max.Y <= panel.Max.Y
			if inside && !slices.ContainsFunc(taken, func(r vg.Rectangle) bool {
				return spot.Min.X < r.Max.X && r.Min.X < spot.Max.X && spot.Min.Y < r.Max.Y && r.Min.Y < spot.Max.Y
			}) {
				return spot, distance
			}
		}
	}
	return spot, distance
}

// Data implements Panel.
func (s Scatter) Data() []Series { return s.Series }
