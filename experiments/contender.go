package experiments

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/lineup"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// A mix is the weights that nodes get in turn, such as "1:2:4".
type mix string

const equal mix = "equal"

func (m mix) weights() []float64 { return lineup.Weights(string(m)) }

// A contender is a strategy as an experiment shows it. It keeps its name and its look while a sweep varies it.
type contender struct {
	name     string
	look     chart.Look
	strategy strategies.Strategy
	mix      mix
	fitted   bool  // its capacity, if it has one, follows the cluster
	err      error // from a variation that it does not take
}

// everyAlgorithm is mod-N and the rings first, and then the rest of the catalog.
func everyAlgorithm() (list []contender) {
	// In this order, no two lines of any default panel have one colour.
	looks := []chart.Look{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 13, 16, 12}
	for i, e := range lineup.Entries() {
		looks = append(looks, chart.Look(len(looks)+1))
		list = append(list, contender{name: e.Name, look: looks[i], strategy: e.Strategy, mix: mix(cmp.Or(e.Mix, string(equal))), fitted: true})
	}
	return list
}

// algorithms leaves out the tree, which differs from the other searches only in its cost.
func algorithms() []contender {
	return where(everyAlgorithm(), func(c contender) bool { return c.name != "ring:search=tree" })
}

func justTheRing() []contender { return enter(lineup.Parse("ring")) }

// enter gives strategies the looks that they have in the default lists, or else ones of their own.
func enter(list []strategies.Strategy) (entered []contender) {
	known := everyAlgorithm()
	for i, s := range list {
		c := contender{name: catalog.Shorten(s), look: chart.Look(len(known) + 1 + i), strategy: s, mix: equal}
		if k := slices.IndexFunc(known, func(k contender) bool { return k.name == c.name }); k >= 0 {
			c.look = known[k].look
		}
		entered = append(entered, c)
	}
	return entered
}

func where(list []contender, keep func(contender) bool) []contender {
	return slices.DeleteFunc(slices.Clone(list), func(c contender) bool { return !keep(c) })
}

// prose returns the name as a sentence has it.
func (c contender) prose() string {
	if c.name == "ring" {
		return "the ring"
	}
	return c.name
}

func (c contender) hasVNodes() bool { return lineup.Option(c.strategy, "vnodes") != "" }

// unweighted reports that the contender has no mix of its own, so that a sweep may give it one.
func (c contender) unweighted() bool { return c.mix == equal }

// isRandomRing reports whether the ideal ring's theory is the one to hold it against.
func (c contender) isRandomRing() bool { return c.hasVNodes() && c.strategy.Traits().HistoryFree }

func (c contender) vnodes() int {
	n, _ := strconv.Atoi(lineup.Option(c.strategy, "vnodes"))
	return n
}

func (c contender) with(option, value string) contender {
	var ok bool
	if c.strategy, ok = lineup.With(c.strategy, option, value); !ok {
		c.err = fmt.Errorf("it does not take that value of %s", option)
	}
	return c
}

// withVNodes leaves the contender as it is for 0.
func (c contender) withVNodes(n int) contender {
	if n == 0 {
		return c
	}
	return c.with("vnodes", strconv.Itoa(n))
}

// counts returns the vnode counts at which to measure it: 0 for its own, and then the sweep if it has vnodes.
func (c contender) counts(sweep []int) []int {
	if !c.hasVNodes() {
		return []int{0}
	}
	return append([]int{0}, sweep...)
}

func (c contender) weighted(m mix) contender {
	c.mix = m
	return c
}

// on readies it for a cluster of some size.
func (c contender) on(nodes int) contender {
	if c.fitted {
		c.strategy = lineup.Fit(c.strategy, nodes)
	}
	return c
}

// cluster returns numbered hosts with the contender's weights. A longer list extends a shorter one.
func (c contender) cluster(seed uint64, n int) []strategies.Node {
	return workload.Weigh(workload.Hosts.Nodes(seed, n), c.mix.weights())
}

// ranked sorts contenders by a figure, and drops those that lack it.
func ranked(list []contender, by func(contender) float64) []contender {
	return sortedBy(where(list, func(c contender) bool { return !math.IsNaN(by(c)) }), by)
}

func sortedBy[T any](list []T, key func(T) float64) []T {
	return slices.SortedStableFunc(slices.Values(list), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

func namesOf(list []contender) (names []string) {
	for _, c := range list {
		names = append(names, c.name)
	}
	return names
}

// extremes words the range of a figure, as "from 1% (a) to 9% (b)".
func extremes(list []contender, by func(contender) float64, format func(float64) string) string {
	one := func(c contender) string { return format(by(c)) + " (" + c.name + ")" }
	switch list = ranked(list, by); len(list) {
	case 0:
		return text.Missing
	case 1:
		return one(list[0])
	}
	return "from " + one(list[0]) + " to " + one(list[len(list)-1])
}

// typicalAndWorst words a figure on which most contenders differ only by chance.
func typicalAndWorst(list []contender, by func(contender) float64) string {
	if list = ranked(list, by); len(list) < 3 {
		return cmp.Or(text.List(each(list, func(c contender) string { return text.Rough(by(c)) + " under " + c.name }), 2), text.Missing)
	}
	worst := list[len(list)-1]
	return fmt.Sprintf("%s under the median strategy, and %s under %s", text.Rough(by(list[len(list)/2])), text.Rough(by(worst)), worst.name)
}

// first returns the first contender, or none, as a list.
func first(list []contender) []contender { return slices.Clip(list[:min(1, len(list))]) }
