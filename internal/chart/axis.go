package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// A frame maps data to the drawing area of a panel.
type frame struct {
	canvas
	plot *plot.Plot
}

// at clamps, so that a floor and the far end of an interval stay inside the panel.
func (f frame) at(x, y float64) vg.Point {
	place := func(a *plot.Axis, v float64) float64 { return a.Norm(min(max(v, a.Min), a.Max)) }
	return vg.Point{X: f.X(place(&f.plot.X, x)), Y: f.Y(place(&f.plot.Y, y))}
}

// drawAxes draws the axes and the grid for some values. A nil y is an unlabelled axis of rows.
func drawAxes(c canvas, x Axis, xs []float64, y *Axis, ys []float64) frame {
	p := plot.New()
	p.BackgroundColor = nil
	lines := &plotter.Grid{Vertical: grid, Horizontal: grid}
	p.Add(lines)
	x.apply(&p.X, xs, max(3, int(c.Size().X/62)))
	if y != nil {
		y.apply(&p.Y, ys, 7)
	} else {
		p.HideY()
		p.Y.Min, p.Y.Max, p.Y.Padding = ys[0], ys[1], 0
	}
	// gonum/plot would pad the top of the panel by half the length of this label, so it only makes room for it.
	label := p.Y.Label
	if y != nil {
		p.Y.Label.Text = "I"
		p.Y.Label.TextStyle.Color = color.Transparent
	}
	p.Draw(c)
	f := frame{p.DataCanvas(c), p}
	if upright := aligned(plain(), draw.XCenter, draw.YTop); y != nil {
		upright.Rotation = math.Pi / 2
		c.FillText(upright, vg.Point{X: c.Min.X, Y: f.Center().Y}, label.Text)
	}
	return f
}

func (a Axis) apply(axis *plot.Axis, values []float64, mostTicks int) {
	low, high := a.extent(values)
	var marks []float64
	if a.Log {
		pad := math.Pow(high/low, 0.04)
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low/pad, high*pad
		marks = logMarks(axis.Min, axis.Max, mostTicks)
	} else {
		pad := (high - low) * 0.04
		axis.Min, axis.Max = low-pad, high+pad
		marks = linearMarks(axis.Min, axis.Max, mostTicks)
	}
	if a.Format == nil {
		a.Format = text.Plain
	}
	var ticks plot.ConstantTicks
	for _, v := range marks {
		tick := plot.Tick{Value: v, Label: a.Format(v)}
		if a.Floor > 0 && math.Abs(v/a.Floor-1) < 1e-9 {
			tick.Label = "≤" + tick.Label
		}
		ticks = append(ticks, tick)
	}
	label, tickLabel := plain(), plain()
	label.XAlign, label.YAlign = axis.Label.TextStyle.XAlign, axis.Label.TextStyle.YAlign
	tickLabel.XAlign, tickLabel.YAlign = axis.Tick.Label.XAlign, axis.Tick.Label.YAlign
	axis.Label.Text, axis.Label.TextStyle, axis.Label.Padding = text.Printable(a.Label), label, 4
	axis.Tick.Marker, axis.Tick.Label, axis.Tick.Length = ticks, tickLabel, 4
	axis.Color, axis.Tick.Color, axis.Padding = grey, grey, 0
}

// clamp raises a value to the axis's floor.
func (a Axis) clamp(v float64) float64 {
	if a.Floor > 0 {
		return max(v, a.Floor)
	}
	return v
}

func (a Axis) extent(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range slices.Concat(values, a.Cover) {
		if v = a.clamp(v); !math.IsNaN(v) && !math.IsInf(v, 0) && (v > 0 || !a.Log) {
			low, high = min(low, v), max(high, v)
		}
	}
	switch {
	case low > high:
		return 1, 10
	case a.Log && high < 2.5*low:
		middle := math.Sqrt(low * high)
		return a.clamp(middle / 1.6), middle * 1.6
	case !a.Log && high-low < 1e-9:
		return low, high + 0.01
	}
	return low, high
}

// logMarks returns 1, 2 and 5 of each decade where they fit, or else whole decades.
func logMarks(low, high float64, most int) []float64 {
	var marks []float64
	for _, density := range []struct {
		leads  []float64
		stride int
	}{{[]float64{1, 2, 5}, 1}, {[]float64{1, 3}, 1}, {[]float64{1}, 1}, {[]float64{1}, 2}, {[]float64{1}, 3}} {
		marks = nil
		for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
			for _, lead := range density.leads {
				if v := lead * math.Pow10(exponent); v >= low && v <= high && exponent%density.stride == 0 {
					marks = append(marks, v)
				}
			}
		}
		if len(marks) <= most+1 {
			break
		}
	}
	return marks
}

// linearMarks returns the multiples of the finest round step that fits.
func linearMarks(low, high float64, most int) []float64 {
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / float64(most)))))
	for _, factor := range []float64{2, 2.5, 2} {
		if math.Floor(high/step)-math.Ceil(low/step) >= float64(most) {
			step *= factor
		}
	}
	var marks []float64
	for i := math.Ceil(low / step); i*step <= high; i++ {
		marks = append(marks, (i+0)*step+0) // adding zero turns -0 into 0
	}
	return marks
}
