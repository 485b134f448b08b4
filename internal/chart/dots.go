package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// Dots is a panel with a row for each thing compared. A point's X is its row, from 0 at the top, and its interval a
// whisker. Panels side by side share the row labels of the first.
type Dots struct {
	Title  string
	Rows   []string
	X      Axis
	Series []Series
	Rules  []Rule
}

// A Rule is a grey line across every row, such as the ideal.
type Rule struct {
	Name  string
	Look  Look
	Value float64
}

func (d Dots) heading() string { return d.Title }

func (d Dots) height() length {
	return 44 + length(len(d.Rows))*length(max(19, 8+5*len(d.Series)))
}

func (d Dots) legend() []Series {
	entries := Lines{Series: d.Series}.legend()
	for _, r := range d.Rules {
		if r.Name != "" {
			entries = append(entries, Series{Name: r.Name, Look: r.Look})
		}
	}
	return entries
}

func (d Dots) label(row int) string { return text.Clip(d.Rows[row], 46) }

func (d Dots) gutter() (width length) {
	for row := range d.Rows {
		width = max(width, plain().Width(d.label(row))+8)
	}
	return width
}

func (d Dots) draw(c canvas) { d.drawRows(c, false) }

// drawRows draws the panel, and its row labels to the left of the canvas if asked.
func (d Dots) drawRows(c canvas, labelled bool) {
	values := Span(d.Series...)
	for _, r := range d.Rules {
		values = append(values, r.Value)
	}
	f := drawAxes(c, d.X, values, nil, []float64{0.4 - float64(len(d.Rows)), 0.6})
	for row := range d.Rows {
		y := f.at(0, -float64(row)).Y
		f.StrokeLine2(grid, f.Min.X, y, f.Max.X, y)
		if labelled {
			f.FillText(aligned(plain(), draw.XRight, draw.YCenter), vg.Point{X: c.Min.X - 6, Y: y + 1}, d.label(row))
		}
	}
	for _, r := range d.Rules {
		x := f.at(r.Value, 0).X
		f.StrokeLine2(r.Look.line(), x, f.Min.Y, x, f.Max.Y)
	}
	// The grey marks come last in Series, and are drawn first, in the middle of the row.
	dotted := float64(len(slices.DeleteFunc(slices.Clone(d.Series), func(s Series) bool { return s.Look < 0 })))
	for i, s := range slices.Backward(d.Series) {
		offset := 0.0
		if s.Look >= 0 {
			offset = 0.62 * (float64(i) - (dotted-1)/2) / dotted
		}
		for _, p := range s.Points {
			if math.IsNaN(p.Value) {
				continue
			}
			at := func(v float64) vg.Point { return f.at(d.X.clamp(v), -p.X-offset) }
			if !math.IsNaN(p.Low) && s.Look >= 0 {
				f.StrokeLines(s.Look.line(), []vg.Point{at(p.Low), at(p.High)})
			}
			if centre := at(p.Value); s.Look < 0 {
				f.StrokeLine2(draw.LineStyle{Color: s.Look.color(), Width: 2}, centre.X, centre.Y-6, centre.X, centre.Y+6)
			} else {
				s.Look.mark(f.canvas, centre)
			}
		}
	}
}

// Data implements Panel.
func (d Dots) Data() []Series { return d.Series }
