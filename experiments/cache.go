package experiments

import (
	"fmt"
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/ringlab-suite/ringlab/internal/chart"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

var cache = experiment{
	name: "cache", question: "What does a resize do to a cache's hit rate?",
	defaults: algorithms, cellPoints: 4_000_000, run: runCache,
}

type cacheSetting struct{ change resize }

const (
	cacheNodes    = 10
	cacheExponent = 1.0
	warmWindows   = 100
	shownWindows  = 30 // on each side of the resize

	hitRate     metric = "hit_rate"
	steadyHits  metric = "hit_rate_before"
	surge       metric = "miss_surge"
	extraMisses metric = "extra_misses"
)

// A replay is the size of the traffic.
type replay struct {
	keys, entries, window int // entries of a cache, for a unit of weight
	ranks                 []int32
}

// A cacheTier is an LRU cache on each node. A cache outlives a resize, as a server does.
type cacheTier struct {
	replay
	caches map[string]*simplelru.LRU[int32, struct{}]
	byKey  []*simplelru.LRU[int32, struct{}]
}

func (c *cacheTier) route(p strategies.Placement, keys [][]byte) (err error) {
	fair := measure.FairShares(p.Nodes())
	for i, n := range p.Nodes() {
		if c.caches[n.Name] == nil && err == nil {
			c.caches[n.Name], err = simplelru.NewLRU[int32, struct{}](max(1, int(float64(c.entries*len(fair))*fair[i]+0.5)), nil)
		}
	}
	c.byKey = each(keys, func(key []byte) *simplelru.LRU[int32, struct{}] {
		if i := p.Locate(key); i != strategies.NoOwner {
			return c.caches[p.Nodes()[i].Name]
		}
		return nil
	})
	return err
}

// serve returns the misses of one window.
func (c *cacheTier) serve(window int) (misses float64) {
	for _, rank := range c.ranks[window*c.window:][:c.window] {
		if lru := c.byKey[rank]; lru == nil {
			misses++
		} else if _, hit := lru.Get(rank); !hit {
			lru.Add(rank, struct{}{})
			misses++
		}
	}
	return misses
}

func cacheTrial(t *trial[cacheSetting], r replay) error {
	before, err := t.build()
	if err != nil {
		return err
	}
	after, err := before.Update(t.setting.change.apply(t.who, t.seed, cacheNodes))
	if err != nil {
		return err
	}
	r.ranks = workload.Requests(t.seed, workload.Zipf(r.keys, cacheExponent), (warmWindows+2*shownWindows)*r.window)
	tier, keys := cacheTier{replay: r, caches: map[string]*simplelru.LRU[int32, struct{}]{}}, workload.Keys(t.seed, r.keys, keyLength)
	var misses []float64
	for window := range warmWindows + 2*shownWindows {
		switch window {
		case 0:
			err = tier.route(before, keys)
		case warmWindows + shownWindows:
			err = tier.route(after, keys)
		}
		if err != nil {
			return err
		}
		misses = append(misses, tier.serve(window))
	}
	misses = misses[warmWindows:]
	steady := stats.Mean(misses[:shownWindows]).Value
	t.record(steadyHits, 1-steady/float64(r.window), measure.Sampled, 0)
	t.record(surge, misses[shownWindows]/steady, measure.Sampled, 0)
	t.record(extraMisses, (stats.Mean(misses[shownWindows:]).Value-steady)*shownWindows, measure.Sampled, 0)
	for i, m := range misses {
		t.at = float64((i - shownWindows) * r.window)
		t.record(hitRate, 1-m/float64(r.window), measure.Sampled, 0)
	}
	return nil
}

func runCache(l *lab) error {
	r, changes := scaled(l, replay{keys: 100_000, entries: 6000, window: 5000}, replay{keys: 4000, entries: 240, window: 200}), []resize{addOne, removeMiddle}
	s := &sweep[cacheSetting]{file: "cache", at: "requests_since_resize", trial: func(t *trial[cacheSetting]) error { return cacheTrial(t, r) }}
	for _, who := range l.contenders {
		for _, change := range changes {
			s.add(who, cacheSetting{change}, work{nodes: cacheNodes, builds: 2, lookups: (warmWindows + 2*shownWindows) * r.window})
		}
	}
	if err := s.run(l); err != nil || l.Check {
		return err
	}
	get := func(c contender, change resize, m metric) figure { return s.get(c, cacheSetting{change}, m) }
	for _, change := range changes {
		l.finding("Just after you %s (of %d caches), the database's load is multiplied by %s.", change, cacheNodes,
			typicalAndWorst(where(l.contenders, contender.unweighted), func(c contender) float64 { return get(c, change, surge).Value }))
	}
	var times []int
	for i := -shownWindows; i < shownWindows; i++ {
		times = append(times, i*r.window)
	}
	var panels []chart.Panel
	for _, change := range changes {
		series := curves(l.only("modn", "ring", "jump", "maglev"), times, func(c contender, at int) stats.Estimate {
			return s.getAt(c, cacheSetting{change}, hitRate, float64(at)).Estimate
		})
		panels = append(panels, multiples(string(change), chart.Axis{Label: "requests since the resize"}, chart.Axis{Label: "hit rate", Format: text.RoundPercent}, series)...)
	}
	settings := fmt.Sprintf("%d LRU caches of %s entries, %s with Zipf %g popularity", cacheNodes, text.Count(r.entries), text.Things(r.keys, "key"), cacheExponent)
	l.draw("hit-rate", chart.Chart{Title: "How far does the hit rate fall after a resize?", Subtitle: settings, Caption: meanBands, Columns: 2, Panels: onOneScale(panels)})
	l.section.Body.Table(byStrategy("Misses, which go to the database", []string{"hit rate before", "surge on adding", "extra misses", "surge on removing", "extra misses"}, l.contenders, func(c contender) []report.Cell {
		cells := []report.Cell{report.Percent(get(c, addOne, steadyHits).Value)}
		for _, change := range changes {
			cells = append(cells, report.Figure(withInterval(get(c, change, surge).Estimate, text.Rough)), report.Number(math.Round(get(c, change, extraMisses).Value/100)*100, text.Plain))
		}
		return cells
	}))
	l.method("%s; with weights, the same entries in all. After %s to warm up, the replay runs %s on each side of the resize. The surge is the misses of the first %s after it over the mean before. "+
		"Extra misses are those after it beyond the earlier rate, so they include the gain or loss of a node's memory. %s",
		settings, text.Things(warmWindows*r.window, "request"), text.Count(shownWindows*r.window), text.Things(r.window, "request"), l.repeats())
	return nil
}
