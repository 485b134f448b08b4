package present

import (
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
)

// An Experiment is one line of the list.
type Experiment struct {
	Name     string `json:"name"`
	Question string `json:"question"`
}

type listedOption struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

type listedStrategy struct {
	Name    string         `json:"name"`
	Spec    string         `json:"spec"`
	Summary string         `json:"summary"`
	Traits  []string       `json:"traits"`
	Options []listedOption `json:"options"`
}

type listedHash struct {
	Name string `json:"name"`
	Bits int    `json:"bits"`
}

// List prints the strategies, their options, the hashes and the experiments.
func (o Output) List(experiments []Experiment) error {
	value := struct {
		Strategies  []listedStrategy `json:"strategies"`
		Hashes      []listedHash     `json:"hashes"`
		Experiments []Experiment     `json:"experiments"`
	}{Experiments: experiments}
	all := report.Table{Columns: []string{"kind", "name", "default", "description"}}
	names := report.Table{Columns: []string{"strategy", "what_it_is"}}
	options := report.Table{Columns: []string{"strategy", "option=default", "meaning"}}
	functions := report.Table{Columns: []string{"hash", "bits"}}
	questions := report.Table{Columns: []string{"experiment", "question"}}
	row := func(kind, name, value, description string) {
		all.Add(report.Text(kind), report.Text(name), report.Text(value), report.Text(description))
	}
	for _, e := range catalog.All() {
		s := listedStrategy{catalog.Shorten(e.Strategy), e.Strategy.String(), e.Summary, traitNames(e.Strategy.Traits()), []listedOption{}}
		names.Add(report.Text(s.Name), report.Text(s.Summary))
		row("strategy", s.Name, s.Spec, s.Summary)
		for _, option := range e.Strategy.Options() {
			s.Options = append(s.Options, listedOption{option.Name, option.Value, option.Help})
			options.Add(report.Text(s.Name), report.Text(option.Name+"="+option.Value), report.Text(option.Help))
			row("option", s.Name+":"+option.Name, option.Value, option.Help)
		}
		value.Strategies = append(value.Strategies, s)
	}
	for _, h := range hashes.All() {
		value.Hashes = append(value.Hashes, listedHash{h.Name, h.Bits})
		functions.Add(report.Text(h.Name), report.Int(h.Bits))
		row("hash", h.Name, "", strconv.Itoa(h.Bits)+" bits")
	}
	for _, e := range experiments {
		questions.Add(report.Text(e.Name), report.Text(e.Question))
		row("experiment", e.Name, "", e.Question)
	}
	return report.Write(o.Stdout, o.Format, report.Answer{
		Tables: []report.Table{names, options, functions, questions}, CSV: all,
		Paragraphs: []string{"A spec is name[:option=value,…], as in ring:vnodes=400,hash=murmur3."},
	}, value)
}

func traitNames(t strategies.Traits) []string {
	names := []string{}
	for i, has := range []bool{t.Weights, t.Even, t.RemoveAny, t.Minimal, t.OrderFree, t.HistoryFree, t.Copies, t.System} {
		if has {
			names = append(names, strings.Fields("weights even remove-any minimal order-free history-free copies system")[i])
		}
	}
	return names
}
