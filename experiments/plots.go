package experiments

import (
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
)

const (
	meanBands    = "Bands are 95% intervals of the mean over clusters."
	meanWhiskers = "Whiskers are 95% intervals of the mean over clusters."
	medianBands  = "Bands are 95% intervals of the median over rounds."
)

func logAxis(label string) chart.Axis { return chart.Axis{Label: label, Log: true} }

// percentAxis is logarithmic down to a floor, or linear from 0 without one.
func percentAxis(label string, floor float64) chart.Axis {
	if floor == 0 {
		return chart.Axis{Label: label, Format: text.RoundPercent, Cover: []float64{0}}
	}
	return chart.Axis{Label: label, Format: text.RoundPercent, Log: true, Floor: floor}
}

// curve returns a series through the settings that have a value.
func curve[X int | float64](name string, look chart.Look, xs []X, value func(X) stats.Estimate) chart.Series {
	s := chart.Series{Name: name, Look: look}
	for _, x := range xs {
		if e := value(x); !math.IsNaN(e.Value) {
			s.Points = append(s.Points, chart.Point{X: float64(x), Estimate: e})
		}
	}
	return s
}

// reference returns a dashed grey curve.
func reference[X int | float64](name string, xs []X, value func(X) float64) chart.Series {
	return curve(name, chart.Reference, xs, func(x X) stats.Estimate { return stats.Exactly(value(x)) })
}

// curves returns a curve for each contender that has one.
func curves[X int | float64](list []contender, xs []X, value func(contender, X) stats.Estimate) (series []chart.Series) {
	for _, c := range list {
		if s := curve(c.name, c.look, xs, func(x X) stats.Estimate { return value(c, x) }); s.Points != nil {
			series = append(series, s)
		}
	}
	return series
}

// multiples spreads series over panels of six at most, on one scale, each with the references.
func multiples(title string, x, y chart.Axis, series []chart.Series, references ...chart.Series) (panels []chart.Panel) {
	y.Cover = slices.Concat(y.Cover, chart.Span(series...))
	for left := (len(series) + 5) / 6; left > 0; left-- {
		n := (len(series) + left - 1) / left
		panels, series = append(panels, chart.Lines{Title: title, X: x, Y: y, Series: slices.Concat(series[:n], references)}), series[n:]
	}
	return panels
}

// onOneScale gives panels of Lines the same vertical range, or panels of Dots the same horizontal one.
func onOneScale(panels []chart.Panel) []chart.Panel {
	var cover []float64
	for _, p := range panels {
		if !chart.Empty(p) {
			cover = append(cover, chart.Span(p.Data()...)...)
		}
	}
	return each(panels, func(panel chart.Panel) chart.Panel {
		switch p := panel.(type) {
		case chart.Lines:
			p.Y.Cover = slices.Concat(p.Y.Cover, cover)
			return p
		case chart.Dots:
			p.X.Cover = slices.Concat(p.X.Cover, cover)
			return p
		}
		return panel
	})
}

// dots returns a series with a point in each row.
func dots[R any](name string, look chart.Look, rows []R, value func(R) stats.Estimate) chart.Series {
	s := chart.Series{Name: name, Look: look}
	for i, row := range rows {
		if e := value(row); !math.IsNaN(e.Value) {
			s.Points = append(s.Points, chart.Point{X: float64(i), Estimate: e})
		}
	}
	return s
}

// dotPanel has a row for each contender, and one dot in it.
func dotPanel(title string, x chart.Axis, rows []contender, value func(contender) stats.Estimate, rules ...chart.Rule) chart.Dots {
	return chart.Dots{Title: title, X: x, Rows: namesOf(rows), Series: []chart.Series{dots("", chart.Neutral, rows, value)}, Rules: rules}
}

func ideal(name string, value float64) chart.Rule {
	return chart.Rule{Name: name, Look: chart.Reference, Value: value}
}

// noiseMarks shows the noise floor of the sampled rows.
func noiseMarks[R any](rows []R, of func(R) figure) chart.Series {
	return dots("noise floor of a sampled row", chart.Noise, rows, func(r R) stats.Estimate { return stats.Exactly(unlessZero(of(r).noise)) })
}
