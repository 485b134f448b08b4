package diagnose

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/theory"
	"github.com/ringlab-suite/ringlab/strategies"
)

// A census counts the points of the nodes that take load.
type census struct {
	kept, lost []float64 // by node; a point is lost if an equal one comes before it
	rival      []int     // a node that won one of the lost points
}

func takeCensus(p strategies.Placement, b measure.Balance) (census, bool) {
	lister, listed := p.(strategies.PointLister)
	if _, ranged := p.(strategies.Ranger); !listed || !ranged {
		return census{}, false
	}
	n := len(p.Nodes())
	c := census{make([]float64, n), make([]float64, n), make([]int, n)}
	previous, winner := uint64(0), strategies.NoOwner
	for position, node := range lister.Points() {
		switch {
		case b.Fair[node] == 0 && b.Shares[node] == 0: // it is down, and passed over
		case winner != strategies.NoOwner && position == previous:
			c.lost[node]++
			c.rival[node] = winner
		default:
			c.kept[node]++
			previous, winner = position, node
		}
	}
	return c, true
}

// falseAlarms is the level of each of the two tests in beyondChance.
const falseAlarms = 0.0005

// beyondChance tests exact shares against an ideal hash. There a node with k of n points has a Beta(k, n−k) share, so
// that distribution turns each share into a standard normal score, however few the points. The shares fail if the
// scores' sum of squares is past chi-square's limit, or one score is past Bonferroni's.
func (c census) beyondChance(b measure.Balance) bool {
	const clamp = 1e-15
	total := floats.Sum(c.kept)
	var squares, largest, nodes float64
	for i, k := range c.kept {
		if k > 0 && k < total {
			z := distuv.UnitNormal.Quantile(min(max(theory.BetaCDF(k, total-k, b.Shares[i]/(1-b.Unowned)), clamp), 1-clamp))
			squares, largest, nodes = squares+(1-k/total)*z*z, max(largest, math.Abs(z)), nodes+1
		}
	}
	return nodes > 1 && (distuv.ChiSquared{K: nodes - 1}.Survival(squares) < falseAlarms ||
		2*nodes*distuv.UnitNormal.Survival(largest) < falseAlarms)
}

// expected returns the balance if each surviving point had an equal share.
func (c census) expected(fair []float64) measure.Balance {
	return measure.Summarise(measure.Exact, c.kept, 0, fair)
}
