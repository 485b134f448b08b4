package lowest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/ringlab-suite/ringlab/bench"
	"github.com/ringlab-suite/ringlab/examples/lowest"
	"github.com/ringlab-suite/ringlab/experiments"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/ring"
	"github.com/ringlab-suite/ringlab/strategies/strategytest"
)

func TestConformance(t *testing.T) {
	if err := strategytest.Check(lowest.Strategy{}); err != nil {
		t.Fatal(err)
	}
}

func BenchmarkLowest(b *testing.B) { bench.Run(b, lowest.Strategy{}, ring.New()) }

func TestExperiments(t *testing.T) {
	config := experiments.Config{
		Experiments: []string{"migration"}, Strategies: []strategies.Strategy{lowest.Strategy{}, ring.New()},
		Out: t.TempDir(), Quick: true,
	}
	if err := experiments.Run(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	if report, err := os.ReadFile(filepath.Join(config.Out, "README.md")); err != nil || !bytes.Contains(report, []byte("| lowest |")) {
		t.Errorf("the report has no row for the strategy: %v", err)
	}
}
