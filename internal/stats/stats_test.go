package stats_test

import (
	"math"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/stats"
)

func TestTextbookIntervals(t *testing.T) {
	mean := stats.Mean([]float64{1, 2, 3, 4, 5})
	fixture.Near(t, "upper bound of the mean", mean.High, 3+2.7764*math.Sqrt(2.5/5), 1e-4)
	fixture.Near(t, "upper bound after 0 of 10", stats.Rate(0, 10).High, 1-math.Pow(0.025, 0.1), 1e-9)
	fixture.Near(t, "lower bound after 5 of 10", stats.Rate(5, 10).Low, 0.1871, 1e-4)
	if got := stats.Median([]float64{9, 1, 8, 2, 7, 3, 6, 4, 5}); got != (stats.Estimate{Value: 5, Low: 2, High: 8}) {
		t.Errorf("median of 1 to 9: %v", got)
	}
}

func TestPercentilesNeedEnoughValues(t *testing.T) {
	values := make([]float64, 101)
	for i := range values {
		values[i] = float64(100 - i)
	}
	fixture.Near(t, "p95", stats.Percentile(values, 0.95), 95, 1e-9)
	if p := stats.Percentile(values, 0.99); !math.IsNaN(p) {
		t.Errorf("101 values gave a 99th percentile of %g", p)
	}
}
