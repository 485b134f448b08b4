package experiments

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/lineup"
)

func quickRun(t *testing.T, out string, specs []string, names ...string) Config {
	t.Helper()
	config := Config{Experiments: names, Strategies: lineup.Parse(specs...), Out: out, Quick: true}
	if err := Run(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	return config
}

func read(path ...string) string { return string(fixture.Must(os.ReadFile(filepath.Join(path...)))) }

// Strategies that suit few of the experiments must still give a whole report.
func TestEveryExperimentTakesAnyStrategy(t *testing.T) {
	var names []string
	for name := range All() {
		if name != "claims" { // it takes none
			names = append(names, name)
		}
	}
	for _, specs := range [][]string{{"anchor:capacity=2"}, {"dubbo", "jumpback"}} {
		out := t.TempDir()
		quickRun(t, out, specs, names...)
		report := read(out, "README.md")
		if bad := regexp.MustCompile(`.*(NaN|Inf\b|%!).*`).FindString(report); bad != "" {
			t.Errorf("%v: %s", specs, bad)
		}
		for _, link := range regexp.MustCompile(`\]\(([^#)]+)\)`).FindAllStringSubmatch(report, -1) {
			read(out, link[1])
		}
	}
}

func TestDataDependOnTheSeedAlone(t *testing.T) {
	alone, together := t.TempDir(), t.TempDir()
	quickRun(t, together, []string{"jump", "ring"}, "migration")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	quickRun(t, alone, []string{"ring"}, "migration")
	_, rows, _ := strings.Cut(read(alone, "migration", "migration.csv"), "\n")
	if !strings.HasSuffix(read(together, "migration", "migration.csv"), rows) {
		t.Error("the ring's rows change with the cores, or with another strategy")
	}
}

func TestTheFolderStaysWhole(t *testing.T) {
	out := t.TempDir()
	quickRun(t, out, nil, "picture")
	if err := os.WriteFile(filepath.Join(out, "picture", "mine.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	config := quickRun(t, out, []string{"ring:vnodes=8"}, "picture", "weights")
	quickRun(t, out, nil, "picture")
	report := read(out, "README.md")
	if read(out, "picture", "mine.txt"); !strings.Contains(report, "## weights") || !strings.Contains(report, "do not cite") {
		t.Error("redoing one experiment lost another, or the mark of a quick run")
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if config.Seed = 7; !errors.Is(Run(ended, config), context.Canceled) || read(out, "README.md") != report {
		t.Error("an interrupted run changed the folder")
	}

	check, data := Config{Out: out, Check: true}, filepath.Join(out, "weights", "weights.csv")
	if err := Run(t.Context(), check); err != nil {
		t.Error(err)
	}
	if err := os.WriteFile(data, []byte(strings.Replace(read(data), ",0.0", ",0.1", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Run(t.Context(), check); !errors.Is(err, ErrStale) {
		t.Errorf("a changed figure gives %v", err)
	}
}

// published returns the rows of a committed file that have some values, each as a function from column to number.
func published(t *testing.T, file string, values ...string) (rows []func(column string) float64) {
	records := fixture.Must(csv.NewReader(bytes.NewBufferString(read("..", "results", file))).ReadAll())
	for _, record := range records[1:] {
		if !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(record, v) }) {
			rows = append(rows, func(column string) float64 {
				if v, err := strconv.ParseFloat(record[slices.Index(records[0], column)], 64); err == nil {
					return v
				}
				return math.NaN()
			})
		}
	}
	if rows == nil {
		t.Fatalf("%s has no row with %v", file, values)
	}
	return rows
}

func TestPublishedDataFollowTheClosedForms(t *testing.T) {
	ring := lineup.Parse("ring")[0].String()
	for _, row := range published(t, "migration/migration.csv", "modn:hash=xxhash", "add one", "moved") {
		fixture.Near(t, "mod-N moved", row("mean"), row("nodes")/(row("nodes")+1), 1e-9)
	}
	for _, row := range published(t, "migration/migration.csv", ring, "equal", "double", "moved") {
		fixture.Near(t, "ring moved", row("mean"), 0.5, 2*(row("ci_high")-row("mean")))
	}
	for _, row := range published(t, "balance/balance.csv", ring, "equal", "stddev", "100") {
		fixture.Near(t, "ring stddev", row("mean"), math.Sqrt(99.0/16001), 0.001)
	}
	for _, row := range published(t, "weights/weights.csv", ring, "light_error") {
		fixture.Near(t, "light error", row("mean"), row("theory"), 2*(row("ci_high")-row("mean")))
	}
	for _, row := range published(t, "sizing/pass-rates.csv") {
		p := row("probability")
		fixture.Near(t, "pass rate", row("pass_rate"), p, (4*math.Sqrt(p*(1-p)*row("clusters"))+1)/row("clusters"))
	}
	for name := range All() {
		if !strings.Contains(read("..", "results", "README.md"), "\n## "+name+"\n") {
			t.Errorf("the committed report lacks %s", name)
		}
	}
}
