package experiments

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
)

var capital = regexp.MustCompile(`[A-Z]`)

// columnsOf returns the names of a setting's fields, with underscores between their words.
func columnsOf[S comparable]() (columns []string) {
	for field := range reflect.TypeFor[S]().Fields() {
		columns = append(columns, strings.ToLower(capital.ReplaceAllString(field.Name, "_$0")))
	}
	return columns
}

// cellsOf returns a setting's fields. A count of 0 does not apply, and is left blank.
func cellsOf[S comparable](setting S) (cells []report.Cell) {
	for _, field := range reflect.ValueOf(setting).Fields() {
		switch {
		case field.CanFloat():
			cells = append(cells, numbers(field.Float())...)
		case field.CanInt():
			cells = append(cells, numbers(unlessZero(float64(field.Int())))...)
		default:
			cells = append(cells, report.Text(field.String()))
		}
	}
	return cells
}

func unlessZero(v float64) float64 {
	if v == 0 {
		return math.NaN()
	}
	return v
}

func numbers(values ...float64) (cells []report.Cell) {
	for _, v := range values {
		cells = append(cells, report.Number(v, text.Plain))
	}
	return cells
}

// identity returns the columns strategy and weights.
func (c contender) identity() []report.Cell {
	if c.strategy == nil {
		return []report.Cell{report.Text(c.name), report.Text("")}
	}
	return []report.Cell{report.Text(c.strategy.String()), report.Text(string(c.mix))}
}

// table returns a row for each figure.
func (s *sweep[S]) table() report.Table {
	t := report.Table{Columns: slices.Concat([]string{"strategy", "weights"}, columnsOf[S](), []string{
		s.at, "metric", "method", "clusters", "mean", "ci_low", "ci_high", "p05", "p50", "p95", "p99", "theory", "noise_floor",
	})}
	for _, c := range s.cells {
		for _, f := range c.figures {
			percentile := func(p float64) float64 { return stats.Percentile(f.values, p) }
			t.Add(slices.Concat(c.who.identity(), cellsOf(c.setting), numbers(f.at),
				[]report.Cell{report.Text(string(f.metric)), report.Text(string(f.method))},
				numbers(float64(len(f.values)), f.Value, f.Low, f.High, percentile(0.05), percentile(0.5), percentile(0.95), percentile(0.99), f.theory, unlessZero(f.noise)))...)
		}
	}
	return t
}

// shown returns a figure's mean for the report, with a mark if it is sampled.
func (f figure) shown(format func(float64) string) report.Cell {
	if f.method == measure.Sampled {
		return report.Figure("≈" + format(f.Value))
	}
	return report.Number(f.Value, format)
}

const sampledMark = "≈ marks a sampled figure"

// withInterval spells an estimate as "1.12 (1.11–1.13)".
func withInterval(e stats.Estimate, format func(float64) string) string {
	if math.IsNaN(e.Low) || format(e.Low) == format(e.High) {
		return format(e.Value)
	}
	return format(e.Value) + " (" + format(max(e.Low, 0)) + "–" + format(e.High) + ")"
}

// byStrategy returns a table with a row for each contender that has any figure.
func byStrategy(title string, columns []string, list []contender, row func(contender) []report.Cell) report.Table {
	t := report.Table{Title: title, Columns: append([]string{"strategy"}, columns...)}
	for _, c := range list {
		if cells := row(c); slices.ContainsFunc(cells, func(cell report.Cell) bool { return cell != numbers(math.NaN())[0] }) {
			t.Add(append([]report.Cell{report.Text(c.name)}, cells...)...)
		}
	}
	return t
}

// each maps a list.
func each[A, B any](list []A, f func(A) B) []B {
	mapped := make([]B, len(list))
	for i, a := range list {
		mapped[i] = f(a)
	}
	return mapped
}

func nodeCount(n int) string { return text.Things(n, "node") }
