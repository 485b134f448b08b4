package deployed

import (
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// Dubbo returns the strategy "dubbo": ConsistentHashLoadBalance as in Dubbo 3.3.1. A node's name is host:port.
func Dubbo() strategies.Tunable {
	return spec.Definition[int]{
		Name:     "dubbo",
		Traits:   strategies.Traits{RemoveAny: true, Minimal: true, HistoryFree: true, System: true},
		Defaults: 160,
		Options: []spec.Option[int]{
			spec.Int("vnodes", "hash.nodes, which is rounded down to a multiple of 4", 4, strategies.MaxPoints, func(n *int) *int { return n }),
		},
		Build: buildDubbo,
		Knob:  spec.OptionKnob("hash.nodes", 4, strategies.MaxPoints, "vnodes"),
	}.Strategy()
}

func buildDubbo(vnodes int, r roster.Roster) (strategies.Placement, error) {
	points, err := circle.NewPoints(float64(vnodes) * float64(len(r.Up())))
	if err != nil {
		return nil, err
	}
	for _, node := range slices.Backward(r.Up()) { // of equal points, the later provider's wins
		name := append(make([]byte, 0, 64), r.Nodes()[node].Name...)
		for i := range vnodes / 4 {
			addDigest(&points, strconv.AppendInt(name, int64(i), 10), node) // no separator, so labels can coincide
		}
	}
	points.Sort()
	return plainRing{circle.New(r, points, circle.Rules{Hash: md5Low()}), ifWeighted(r, "Dubbo's consistent hash")}, nil
}
