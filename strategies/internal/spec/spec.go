// Package spec turns the declaration of a strategy into a [strategies.Tunable] with a canonical spec.
package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
)

// A Definition declares a strategy whose options are the fields of C.
type Definition[C any] struct {
	Name     string
	Traits   strategies.Traits
	Defaults C
	Options  []Option[C]
	Build    func(C, roster.Roster) (strategies.Placement, error)
	// Knob, if set, makes the strategy a strategies.Sizable.
	Knob func(strategies.Tunable) strategies.Knob
}

// Strategy returns the strategy at its defaults.
func (d Definition[C]) Strategy() strategies.Tunable {
	slices.SortFunc(d.Options, func(a, b Option[C]) int { return strings.Compare(a.name, b.name) })
	return d.with(d.Defaults)
}

func (d *Definition[C]) with(config C) strategies.Tunable {
	if d.Knob != nil {
		return sizable[C]{strategy[C]{d, &config}}
	}
	return strategy[C]{d, &config}
}

type strategy[C any] struct {
	def    *Definition[C]
	config *C
}

func (s strategy[C]) Traits() strategies.Traits { return s.def.Traits }

func (s strategy[C]) Build(nodes []strategies.Node) (strategies.Placement, error) {
	return roster.Build(nodes, s.def.Traits, func(r roster.Roster) (strategies.Placement, error) {
		return s.def.Build(*s.config, r)
	})
}

func (s strategy[C]) String() string { return Format(s.def.Name, s.Options()) }

func (s strategy[C]) Options() []strategies.Option {
	options := make([]strategies.Option, len(s.def.Options))
	for i, o := range s.def.Options {
		options[i] = strategies.Option{Name: o.name, Value: o.get(s.config), Help: o.help}
	}
	return options
}

func (s strategy[C]) With(option, value string) (strategies.Tunable, error) {
	var names []string
	for _, o := range s.def.Options {
		if o.name == option {
			config := *s.config
			if err := o.set(&config, value); err != nil {
				return nil, fmt.Errorf("option %s: %w", option, err)
			}
			return s.def.with(config), nil
		}
		names = append(names, o.name)
	}
	if names == nil {
		return nil, fmt.Errorf("unknown option %q; %s has no options", option, s.def.Name)
	}
	return nil, fmt.Errorf("unknown option %q; %s has %s", option, s.def.Name, strings.Join(names, ", "))
}

type sizable[C any] struct{ strategy[C] }

func (s sizable[C]) Knob() strategies.Knob { return s.def.Knob(s) }

// OptionKnob returns a Definition.Knob that sets the given options, all to the same value.
func OptionKnob(setting string, step, limit int, options ...string) func(strategies.Tunable) strategies.Knob {
	return func(s strategies.Tunable) strategies.Knob {
		turn := func(nodes []strategies.Node, value int) (_ strategies.Strategy, _ []strategies.Node, err error) {
			turned := s
			for _, option := range options {
				if turned, err = turned.With(option, strconv.Itoa(value)); err != nil {
					return nil, nil, err
				}
			}
			return turned, nodes, nil
		}
		return strategies.Knob{Setting: setting, Step: step, Max: limit, Turn: turn}
	}
}

var escaper = strings.NewReplacer("%", "%25", ",", "%2C")

// Format spells a spec: name[:option=value,…].
func Format(name string, options []strategies.Option) string {
	separator := ":"
	for _, o := range options {
		name += separator + o.Name + "=" + escaper.Replace(o.Value)
		separator = ","
	}
	return name
}
