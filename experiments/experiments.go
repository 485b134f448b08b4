// Package experiments runs ringlab's experiments on any strategies, and writes their data, charts and report.
//
// Everything but timings and memory is a function of the seed alone: the same on any number of cores, and unchanged
// when a strategy is added.
package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// Config says what to run. The zero value runs everything in full, into the folder "results".
type Config struct {
	Experiments []string              // by name; all if empty
	Strategies  []strategies.Strategy // in place of each experiment's own list
	Out         string                // the results folder
	Seed        uint64
	Quick       bool // a smaller sweep, marked as such
	// Check writes nothing. It recomputes what the folder holds, with the seed and settings of its manifest, but for
	// timings and memory.
	Check    bool
	Progress io.Writer // nil for silence
}

// Folder returns Out, or its default: "results", or for a quick run "results-quick".
func (c Config) Folder() string {
	if c.Quick {
		return cmp.Or(c.Out, "results-quick")
	}
	return cmp.Or(c.Out, "results")
}

// ErrStale is what a Check that finds a difference wraps.
var ErrStale = errors.New("the stored results are stale")

// An experiment is settings in, and tables and chart descriptions out.
type experiment struct {
	name, question string
	defaults       func() []contender
	cellPoints     int // the work of one cell, if it has cells
	onlyTimings    bool
	run            func(*lab) error
}

// registry is in the order of the report.
func registry() []experiment {
	return []experiment{
		overview, sizingGuide, picture, latency, balance, migration, hashChoice, weighting,
		cost, failure, churn, hotKeys, cache, systems, claims,
	}
}

// All yields the name and the question of each experiment.
func All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, e := range registry() {
			if !yield(e.name, e.question) {
				return
			}
		}
	}
}

// Run runs experiments, and then saves them beside those already in the folder. If it fails or the context ends, the
// folder is as it was. Timings are only good if nothing else runs meanwhile.
func Run(ctx context.Context, config Config) error {
	var order []string
	for name := range All() {
		order = append(order, name)
	}
	for _, name := range config.Experiments {
		if !slices.Contains(order, name) {
			return fmt.Errorf("unknown experiment %s; choose from %s", text.Quote(name), strings.Join(order, ", "))
		}
	}
	chosen := slices.DeleteFunc(registry(), func(e experiment) bool {
		return len(config.Experiments) > 0 && !slices.Contains(config.Experiments, e.name)
	})
	folder, err := report.Open(config.Folder())
	if err != nil {
		return err
	}
	if config.Check {
		return check(ctx, config, folder, chosen)
	}
	if err := folder.CheckWritable(); err != nil {
		return err
	}
	results := make([]report.Result, len(chosen))
	for i, e := range chosen {
		l := newLab(ctx, e, config)
		if err := l.conduct(i, len(chosen)); err != nil {
			return err
		}
		if results[i], err = l.result(); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return folder.Save(results, order)
}

func check(ctx context.Context, config Config, folder *report.Folder, chosen []experiment) error {
	var absent []string
	stored := slices.DeleteFunc(slices.Clone(chosen), func(e experiment) bool {
		_, ok := folder.Record(e.name)
		if !ok {
			absent = append(absent, e.name)
		}
		return !ok
	})
	if len(stored) == 0 || len(config.Experiments) > 0 && len(stored) < len(chosen) {
		return fmt.Errorf("%s does not hold the results to check; run them first, or name their folder with --out", config.Folder())
	}
	if absent != nil && config.Progress != nil {
		_, _ = fmt.Fprintln(config.Progress, "not in the folder, and so not checked:", strings.Join(absent, ", "))
	}
	for i, e := range stored {
		record, _ := folder.Record(e.name)
		again := config
		again.Seed, again.Quick = record.Seed, record.Settings.Quick
		if record.Settings.Chosen && len(config.Strategies) == 0 {
			for _, spec := range record.Settings.Strategies {
				s, err := catalog.Parse(spec)
				if err != nil {
					return fmt.Errorf("%s: %w", e.name, err)
				}
				again.Strategies = append(again.Strategies, s)
			}
		}
		if e.onlyTimings {
			continue
		}
		l := newLab(ctx, e, again)
		if err := l.conduct(i, len(stored)); err != nil {
			return err
		}
		for _, file := range slices.Sorted(maps.Keys(l.files)) {
			if err := folder.Verify(e.name, file, l.files[file]); err != nil {
				return fmt.Errorf("%w: %w; run %s again", ErrStale, err, e.name)
			}
		}
	}
	return nil
}
