package experiments

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/stats"
	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

func publishedFigures() []claim {
	return []claim{
		swift, jumpPaper(1, 0.9979, 0.005, 5.25), jumpPaper(10, 0.3152, 0.37, 1.98), jumpPaper(100, 0.0997, 0.76, 1.28), jumpPaper(1000, 0.0316, 0.92, 1.09),
		multiProbePaper, maglevPaper(65_537, 1.495, 100), maglevPaper(655_373, 1.123, 20), guanPaper,
	}
}

var swift = claim{
	says:   "Keys 0 to 9999999 by MD5 mod 100: the busiest node has 100,695 and the lightest 99,073; going to 101 nodes moves 9,900,989.",
	source: "OpenStack Swift, Building a Consistent Hashing Ring",
	test: func(*inquiry) ruling {
		before, after := build("modn:hash=md5", workload.Numbered(100)), build("modn:hash=md5", workload.Numbered(101))
		counts, moves := make([]int, 100), 0
		var key []byte
		for i := range int64(10_000_000) {
			key = strconv.AppendInt(key[:0], i, 10)
			owner := before.Locate(key)
			if counts[owner]++; owner != after.Locate(key) {
				moves++
			}
		}
		ours := []int{slices.Max(counts), slices.Min(counts), moves}
		return ruling{text.List(each(ours, text.Count[int]), 3) + ".", "exact", judgePlainly(slices.Equal(ours, []int{100_695, 99_073, 9_900_989}))}
	},
}

func jumpPaper(points int, spread, low, high float64) claim {
	return claim{
		says:   fmt.Sprintf("A ring with %s a node has σ/μ %g, and 99%% of its nodes lie from %g to %g.", text.Things(points, "point"), spread, low, high),
		source: "Lamping and Veach 2014, arXiv:1406.2294, figure 2",
		test: func(q *inquiry) ruling {
			const nodes = 1000
			var ratios []float64
			q.clusters(min(scaled(q.lab, 2000, 100), scaled(q.lab, 30_000, 3000)/points), nodes, func(_ uint64, list []strategies.Node) float64 {
				ratios = append(ratios, each(exactly.Balance(build(ringOf(points), list)).Shares, func(share float64) float64 { return share * nodes })...)
				return 0
			})
			ours, tolerance := []float64{stat.PopStdDev(ratios, nil), stats.Percentile(ratios, 0.005), stats.Percentile(ratios, 0.995)}, scaled(q.lab, 0.02, 0.1)
			agree := slices.EqualFunc(ours, []float64{spread, low, high}, func(a, b float64) bool { return math.Abs(a-b) <= max(tolerance*b, 0.0005) })
			return ruling{
				fmt.Sprintf("%.4f, and from %s to %s, over %s.", ours[0], text.Rough(ours[1]), text.Rough(ours[2]), text.Things(len(ratios), "node")),
				text.RoundPercent(tolerance) + ", or 0.0005", judgePlainly(agree),
			}
		},
	}
}

var multiProbePaper = claim{
	says: "Multi-probe hashing with 21 probes has a peak of 1.05.", source: "Appleton and O'Reilly 2015, arXiv:1505.00062",
	test: func(q *inquiry) ruling {
		var lightest []float64
		peaks := q.clusters(q.mostClusters(), 1000, func(_ uint64, nodes []strategies.Node) float64 {
			b := exactly.Balance(build("multiprobe:probes=21", nodes))
			lightest = append(lightest, b.Min)
			return b.Peak
		})
		median := stats.Median(peaks).Value
		return ruling{
			fmt.Sprintf("On 1,000 nodes the median peak is %s, and the median min %s.", text.Ratio(median), text.Ratio(stats.Median(lightest).Value)),
			"0.01", judgePlainly(math.Abs(median-1.05) <= 0.01),
		}
	},
}

// singleDraw places a published peak in our distribution of them.
func singleDraw(published float64, peaks []float64) ruling {
	mean, deviation := stat.MeanStdDev(peaks, nil)
	n := float64(len(peaks))
	reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.995) * deviation * math.Sqrt(1+1/n)
	return ruling{
		fmt.Sprintf("Our %s peak from %s to %s, with a median of %s; %s of them are below the published draw.", text.Things(len(peaks), "cluster"),
			text.Ratio(slices.Min(peaks)), text.Ratio(slices.Max(peaks)), text.Ratio(stats.Median(peaks).Value), text.Percent(stats.AtMost(peaks, published).Value)),
		"our 99% prediction interval for one draw", judgePlainly(math.Abs(published-mean) <= reach),
	}
}

func maglevPaper(entries int, published float64, clusters int) claim {
	return claim{
		says:   fmt.Sprintf("Rendezvous hashing of %s table entries to 1,000 backends has a peak of %g.", text.Count(entries), published),
		source: "Eisenbud and others, NSDI 2016, section 5.3",
		test: func(q *inquiry) ruling {
			return singleDraw(published, q.clusters(scaled(q.lab, clusters, max(3, clusters/10)), 1000, func(seed uint64, nodes []strategies.Node) float64 {
				return measure.Given(workload.Sample(seed, entries)).Balance(build("rendezvous", nodes)).Peak
			}))
		},
	}
}

var guanPaper = claim{
	says: "A ring of 5,000 nodes with 256 points, under 50 million keys, has a peak of 1.2785.", source: "Guan 2025, arXiv:2512.23434",
	test: func(q *inquiry) ruling {
		const keys = 50e6
		r := singleDraw(1.2785, q.clusters(scaled(q.lab, 60, 5), 5000, func(seed uint64, nodes []strategies.Node) float64 {
			b, random := exactly.Balance(build(ringOf(256), nodes)), workload.Random(seed)
			counts := each(b.Shares, func(share float64) float64 { return distuv.Poisson{Lambda: keys * share, Src: random}.Rand() })
			return measure.Summarise(measure.Sampled, counts, 0, b.Fair).Peak
		}))
		r.measured += " Each node's keys are a Poisson draw on its exact share."
		return r
	},
}
