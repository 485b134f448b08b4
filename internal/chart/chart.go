// Package chart draws descriptions of charts in one theme. It is the only importer of gonum/plot.
package chart

import (
	"math"
	"slices"

	"github.com/ringlab-suite/ringlab/internal/stats"
)

// A Chart stands alone: its title states the finding or the question, its subtitle the settings, and its caption
// what the marks mean.
type Chart struct {
	Title, Subtitle, Caption string
	Columns                  int // panels in a row; 0 means all
	Panels                   []Panel
}

// A Panel is Lines, Dots, Scatter or Circle.
type Panel interface {
	// Data returns the series that the panel draws.
	Data() []Series
	heading() string
	legend() []Series
	height() length
	draw(c canvas)
}

// Empty reports whether a panel would show nothing but grey references.
func Empty(p Panel) bool {
	return !slices.ContainsFunc(p.Data(), func(s Series) bool { return s.Look >= 0 && len(s.Points) > 0 })
}

// An Axis has a label with the unit. Its range covers the data and the values in Cover.
type Axis struct {
	Label  string
	Log    bool
	Format func(float64) string // text.Plain if nil
	Cover  []float64
	Floor  float64 // on a log axis, smaller values are drawn here, and its label says so
}

// A Point is a setting X and the estimate measured there.
type Point struct {
	X float64
	stats.Estimate
}

// At returns a point without an interval.
func At(x, value float64) Point { return Point{x, stats.Exactly(value)} }

// A Series is one line, or one kind of dot.
type Series struct {
	Name   string
	Look   Look
	Points []Point
}

// A Look is a colour with a marker and a dash. Any seven in a row differ in colour.
type Look int

// Neutral is for dots that stand for no one strategy.
const Neutral Look = 41

// The grey dashed looks, for theory, the ideal and the noise floor.
const (
	Reference Look = -1 - iota
	Noise
)

// Span returns the extremes of the series' values and intervals, for an Axis.Cover that several panels share.
func Span(series ...Series) []float64 {
	low, positive, high := math.Inf(1), math.Inf(1), math.Inf(-1)
	for _, s := range series {
		for _, p := range s.Points {
			for _, v := range []float64{p.Value, p.Low, p.High} {
				// An interval may reach below zero where the value cannot.
				if math.IsNaN(v) || v <= 0 && p.Value > 0 {
					continue
				}
				if low, high = min(low, v), max(high, v); v > 0 {
					positive = min(positive, v)
				}
			}
		}
	}
	return []float64{low, positive, high}
}

func settings(series []Series) []float64 {
	var xs []float64
	for _, s := range series {
		for _, p := range s.Points {
			xs = append(xs, p.X)
		}
	}
	return xs
}
