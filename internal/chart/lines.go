package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Lines is a panel of values against a setting. Intervals are bands. A series of many points has few markers.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
}

func (l Lines) heading() string { return l.Title }
func (l Lines) height() length  { return panelHeight }

func (l Lines) legend() []Series {
	named := slices.DeleteFunc(slices.Clone(l.Series), func(s Series) bool { return s.Name == "" || len(s.Points) == 0 })
	return slices.CompactFunc(named, func(a, b Series) bool { return a.Name == b.Name })
}

func (l Lines) draw(c canvas) {
	f := drawAxes(c, l.X, settings(l.Series), &l.Y, Span(l.Series...))
	for _, s := range l.Series {
		var upper, lower []vg.Point
		for _, p := range s.Points {
			if !math.IsNaN(p.Low) && !math.IsNaN(p.High) {
				upper, lower = append(upper, f.at(p.X, l.Y.clamp(p.High))), append(lower, f.at(p.X, l.Y.clamp(p.Low)))
			}
		}
		band := s.Look.color()
		band.A = 0x30
		slices.Reverse(lower)
		f.FillPolygon(band, append(upper, lower...))
	}
	// References go on top: they usually lie just where the data do.
	for _, references := range []bool{false, true} {
		for i, s := range l.Series {
			if s.Look < 0 == references {
				l.stroke(f, s, i)
			}
		}
	}
}

func (l Lines) stroke(f frame, s Series, stagger int) {
	var line []vg.Point
	for _, p := range s.Points {
		if !math.IsNaN(p.Value) {
			line = append(line, f.at(p.X, l.Y.clamp(p.Value)))
		}
	}
	f.StrokeLines(s.Look.line(), line)
	every := 1
	if len(line) > 14 {
		every = len(line) / 6
	}
	for i, at := range line {
		if i%every == stagger*every/len(l.Series) {
			s.Look.mark(f.canvas, at)
		}
	}
}

// Data implements Panel.
func (l Lines) Data() []Series { return l.Series }
