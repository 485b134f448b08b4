package experiments

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/sizing"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/theory"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

func rulesOfThumb() []claim {
	return []claim{
		{says: "Going from 3 to 4 nodes, mod-N moves 75% of the keys.", test: func(*inquiry) ruling {
			m := modMoves(3, 4)
			return ruling{text.Percent(m) + " move.", "within half a point", judgePlainly(math.Abs(m-0.75) <= 0.005)}
		}},
		{says: "Going from 100 to 120 buckets, mod-N moves nearly everything.", test: func(*inquiry) ruling {
			m, coprime := modMoves(100, 120), modMoves(100, 121)
			return ruling{
				fmt.Sprintf("%s move, since the counts share a factor of 20; going to 121, %s do.", text.Percent(m), text.Percent(coprime)),
				"90% or more", judge(m >= 0.9, coprime >= 0.9, "the two counts share no large factor"),
			}
		}},
		{says: "mod-N is perfectly even.", test: modIsEven},
		{says: "A ring moves about 1/N of the keys when a node joins, and all of them to that node.", test: joining},
		{says: "When a node leaves, only its keys move, and they go to its one neighbour.", test: leaving},
		{says: "100 to 200 vnodes keep the standard deviation within 5%.", test: fivePercent},
		{says: "Three nodes without vnodes are badly skewed.", test: func(q *inquiry) ruling {
			peaks := q.clusters(q.mostClusters(), 3, func(_ uint64, nodes []strategies.Node) float64 { return exactly.Balance(build(ringOf(1), nodes)).Peak })
			median := stats.Median(peaks).Value
			return ruling{
				fmt.Sprintf("The median peak is %s; %s of clusters stay within 1.25.", text.Rough(median), text.Percent(stats.AtMost(peaks, 1.25).Value)),
				"a median peak of 1.5 or more", judgePlainly(median >= 1.5),
			}
		}},
		{says: "More vnodes on a stronger machine give it proportionally more load.", test: proportional},
		{says: "A leaderboard of 100 million users in 100 buckets grows to 101: only one or two buckets give up users, about 500,000 each.", test: leaderboard},
		{says: "Growing from 10 to 100 buckets one at a time is cheap on a ring.", test: growing},
	}
}

func modMoves(from, to int) float64 {
	return exactly.Movement(build("modn", workload.Numbered(from)), build("modn", workload.Numbered(to))).Moved
}

func modIsEven(q *inquiry) ruling {
	const few = 10_000
	p := build("modn", workload.Numbered(100))
	space, counted := exactly.Balance(p).Stddev, measure.Given(workload.Sample(q.seed, few)).Balance(p).Stddev
	return ruling{
		fmt.Sprintf("On 100 nodes the stddev is %s over the hash space, and %s with %s.", text.Percent(space), text.Percent(counted), text.Things(few, "key")),
		"a stddev of 1% or less", judge(max(space, counted) <= 0.01, space <= 0.01, "keys are very many and equally popular"),
	}
}

func joining(q *inquiry) ruling {
	const n = 11
	elsewhere := 0.0
	shares := q.clusters(q.mostClusters(), n, func(_ uint64, nodes []strategies.Node) float64 {
		m := exactly.Movement(build("ring", nodes[:n-1]), build("ring", nodes))
		elsewhere = max(elsewhere, m.Needless)
		return m.Moved
	})
	mean := stats.Mean(shares).Value
	return ruling{
		fmt.Sprintf("An 11th node with 160 vnodes takes %s on average (1/11 is %s), and from %s to %s in single clusters; %s goes elsewhere.",
			text.Percent(mean), text.Percent(1.0/n), text.Percent(slices.Min(shares)), text.Percent(slices.Max(shares)), text.Percent(elsewhere)),
		"the mean within 5% of 1/N, and nothing elsewhere", judgePlainly(math.Abs(mean*n-1) <= 0.05 && elsewhere == 0),
	}
}

func leaving(q *inquiry) ruling {
	others := 0.0
	heirs := each([]int{1, sizing.Customary}, func(vnodes int) float64 {
		return stats.Mean(q.clusters(q.mostClusters(), 10, func(_ uint64, nodes []strategies.Node) float64 {
			ledger := measure.NewLedger(build(ringOf(vnodes), nodes), build(ringOf(vnodes), nodes[1:])).WithFlows()
			others = max(others, exactly.Fill(ledger).Needless)
			return float64(len(ledger.Flows()))
		})).Value
	})
	return ruling{
		fmt.Sprintf("Of the other nodes' keys, %s move. Of 9 survivors, its own go to %s with one point a node, and to %s with 160.", text.Percent(others), text.Plain(heirs[0]), text.Plain(heirs[1])),
		"no other keys, and one heir", judge(others == 0 && slices.Max(heirs) == 1, others == 0 && heirs[0] == 1, "each node has one point"),
	}
}

func fivePercent(q *inquiry) ruling {
	var rates []float64
	var words []string
	for _, size := range []ringSize{{3, 200}, {10, 100}, {10, 200}, {100, 200}} {
		values := q.clusters(q.mostClusters(), size.nodes, func(_ uint64, nodes []strategies.Node) float64 {
			return exactly.Balance(build(ringOf(size.vnodes), nodes)).Stddev
		})
		rates = append(rates, stats.AtMost(values, 0.05).Value)
		words = append(words, fmt.Sprintf("%s at %d nodes with %d", text.Percent(rates[len(rates)-1]), size.nodes, size.vnodes))
	}
	needed := sizing.Target{Metric: sizing.Stddev, Limit: 0.05, Confidence: 0.9}.ByTheory(theory.Equal(10))
	return ruling{
		fmt.Sprintf("The share of clusters within 5%% is %s. 10 nodes need %s for 90%%.", text.List(words, 4), text.Things(needed, "vnode")),
		"90% of clusters", judge(slices.Min(rates) >= 0.9, rates[0] >= 0.9, "there are very few nodes"),
	}
}

func proportional(q *inquiry) ruling {
	gains := q.clusters(q.mostClusters(), 10, func(_ uint64, nodes []strategies.Node) float64 {
		nodes[0].Weight = 2
		share := exactly.Balance(build("ring", nodes)).Shares[0]
		return share / ((1 - share) / 9)
	})
	mean, within := stats.Mean(gains).Value, stats.AtMost(each(gains, func(g float64) float64 { return math.Abs(g/2 - 1) }), 0.15).Value
	return ruling{
		fmt.Sprintf("With 320 vnodes among nine nodes of 160, it gets %s times their mean load on average, and within 15%% of twice in %s of clusters.", text.Rough(mean), text.Percent(within)),
		"the mean within 5% of twice, and 90% of clusters within 15%", judge(math.Abs(mean/2-1) <= 0.05 && within >= 0.9, math.Abs(mean/2-1) <= 0.05, "averaged over many clusters"),
	}
}

func leaderboard(q *inquiry) ruling {
	const claimed = 100e6
	users, nodes := scaled(q.lab, 100_000_000, 1_000_000), workload.Hosts.Nodes(q.seed, 101)
	ids := measure.Given(func(yield func([]byte, float64) bool) {
		id := []byte("user:")
		for i := 0; i < users && (i%(1<<20) > 0 || q.ctx.Err() == nil); i++ {
			if id = strconv.AppendInt(id[:len("user:")], int64(i), 10); !yield(id, 1) {
				return
			}
		}
	})
	var words []string
	donors := each([]int{1, sizing.Customary}, func(vnodes int) int {
		m := ids.Movement(build(ringOf(vnodes), nodes[:100]), build(ringOf(vnodes), nodes))
		words = append(words, fmt.Sprintf("with %s a bucket, %s users leave %s", text.Things(vnodes, "point"), text.Count(m.Moved*float64(users)), text.Things(m.Donors, "bucket")))
		return m.Donors
	})
	taken := q.clusters(500, 101, func(_ uint64, nodes []strategies.Node) float64 {
		return claimed * exactly.Movement(build(ringOf(1), nodes[:100]), build(ringOf(1), nodes)).Moved
	})
	mean := stats.Mean(taken).Value
	fits, condition := math.Abs(mean/float64(donors[0])/500_000-1) <= 0.2, "each bucket has one point"
	if !fits {
		condition += fmt.Sprintf(", and only for the count of buckets: the amount is %s times as much", text.Rough(mean/float64(donors[0])/500_000))
	}
	return ruling{
		fmt.Sprintf("Of %s streamed: %s; %s. With one point the amount is luck: over %d clusters of 100 million it averages %s, and 90%% lie from %s to %s.",
			text.Things(users, "id"), words[0], words[1], len(taken), text.Count(math.Round(mean/1000)*1000), text.Count(math.Round(stats.Percentile(taken, 0.05)/1000)*1000), text.Count(math.Round(stats.Percentile(taken, 0.95)/1000)*1000)),
		"two donors at most, each giving on average 500,000 within 20%", judge(fits && slices.Max(donors) <= 2, donors[0] <= 2, condition),
	}
}

func (l *lab) growthClusters() int { return scaled(l, 50, 3) }

func growing(q *inquiry) ruling {
	var modular, needed float64
	for n := 10; n < 100; n++ {
		modular, needed = modular+modMoves(n, n+1), needed+1/float64(n+1)
	}
	ring := stats.Mean(q.clusters(q.growthClusters(), 100, func(_ uint64, nodes []strategies.Node) (total float64) {
		for p, n := build("ring", nodes[:10]), 11; n <= 100; n++ {
			next := must(p.Update(nodes[:n]))
			total, p = total+exactly.Movement(p, next).Moved, next
		}
		return total
	})).Value
	return ruling{
		fmt.Sprintf("A key moves %s times on a ring and %s times under mod-N; the minimum is %s.", text.Rough(ring), text.Rough(modular), text.Rough(needed)),
		"a tenth of mod-N's movement or less", judgePlainly(ring <= modular/10),
	}
}

var lookupOrder = claim{says: "Lookup is O(1) for mod-N and O(log N) for a ring.", test: func(q *inquiry) ruling {
	sizes, specs := []int{10, 100, scaled(q.lab, 10_000, 1000)}, []string{"modn", "ring:search=binary", "ring"}
	var locators []measure.Locator
	for _, spec := range specs {
		for _, n := range sizes {
			locators = append(locators, build(spec, workload.Hosts.Nodes(q.seed, n)))
		}
	}
	times, err := measure.Latency(q.ctx, locators, q.timedKeys(keyLength), q.effort())
	if err != nil {
		return ruling{}
	}
	growth := func(spec, size int) float64 { return times[spec*len(sizes)+size].Value / times[spec*len(sizes)].Value }
	steps := func(size int) float64 {
		return math.Log(float64(sizes[size]*sizing.Customary)) / math.Log(float64(sizes[0]*sizing.Customary))
	}
	fits := func(size int) bool { return growth(0, size) <= 1.5 && growth(1, size) <= 1.5*steps(size) }
	return ruling{
		fmt.Sprintf("From 10 to %s, mod-N's time grows %s times. A binary search's grows %s times while its steps grow %s times (to 100 nodes, %s against %s). The indexed ring's grows %s times.",
			nodeCount(sizes[2]), text.Rough(growth(0, 2)), text.Rough(growth(1, 2)), text.Rough(steps(2)), text.Rough(growth(1, 1)), text.Rough(steps(1)), text.Rough(growth(2, 2))),
		"time grows at most 1.5 times as much as the steps", judge(fits(1) && fits(2), fits(1), "the ring fits in the processor's cache"),
	}
}}
