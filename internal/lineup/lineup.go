// Package lineup chooses the strategies that comparisons include by default, and sets each up as its authors would.
package lineup

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// Algorithms returns every strategy of the catalog that is not a model of a real system.
func Algorithms() []strategies.Strategy { return pick(false) }

// An Entry is a strategy, perhaps on unequal weights.
type Entry struct {
	Name     string
	Strategy strategies.Strategy
	Mix      string // the weights that the nodes get in turn, such as "1:2:4"; empty for equal ones
}

// Entries returns what the experiments and the benchmarks run by default: mod-N and the ring, the ring's variations,
// and then the other algorithms.
func Entries() (entries []Entry) {
	for _, s := range slices.Insert(Algorithms(), 2, Parse("ring:search=binary", "ring:hash=murmur3", "ring:search=tree")...) {
		entries = append(entries, Entry{catalog.Shorten(s), s, ""})
	}
	return slices.Insert(entries, 4, Entry{"ring 1:2:4", entries[1].Strategy, "1:2:4"})
}

// Weights returns the numbers of a mix.
func Weights(mix string) (weights []float64) {
	for field := range strings.SplitSeq(mix, ":") {
		if w, err := strconv.ParseFloat(field, 64); err == nil {
			weights = append(weights, w)
		}
	}
	return weights
}

// LargeMaglev has the larger table of Maglev's paper. Past 100 nodes or so the default table moves too much, and a
// comparison without this would pass Maglev over.
func LargeMaglev() strategies.Strategy { return Parse("maglev:table=655373")[0] }

// Systems returns every model of a real system.
func Systems() []strategies.Strategy { return pick(true) }

func pick(systems bool) (list []strategies.Strategy) {
	for _, e := range catalog.All() {
		if e.Strategy.Traits().System == systems {
			list = append(list, e.Strategy)
		}
	}
	return list
}

// Parse returns the strategies of specs that are known to be good.
func Parse(specs ...string) []strategies.Strategy {
	list := make([]strategies.Strategy, len(specs))
	for i, spec := range specs {
		var err error
		if list[i], err = catalog.Parse(spec); err != nil {
			panic(err)
		}
	}
	return list
}

// With returns the strategy with one option changed, if it has that option and takes that value.
func With(s strategies.Strategy, option, value string) (strategies.Strategy, bool) {
	if tunable, ok := s.(strategies.Tunable); ok {
		if changed, err := tunable.With(option, value); err == nil {
			return changed, true
		}
	}
	return s, false
}

// Option returns the value of an option, or "" if the strategy has none of that name.
func Option(s strategies.Strategy, name string) string {
	if tunable, ok := s.(strategies.Tunable); ok {
		options := tunable.Options()
		if i := slices.IndexFunc(options, func(o strategies.Option) bool { return o.Name == name }); i >= 0 {
			return options[i].Value
		}
	}
	return ""
}

// Fit gives a strategy that has a capacity room for the cluster to double: the power of two from 2 to 4 times the
// nodes. A spec's default cannot depend on the cluster, and one capacity for all sizes would make it look slow.
func Fit(s strategies.Strategy, nodes int) strategies.Strategy {
	fitted, _ := With(s, "capacity", strconv.Itoa(1<<bits.Len(uint(2*nodes-1))))
	return fitted
}
