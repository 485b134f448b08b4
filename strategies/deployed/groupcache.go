package deployed

import (
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// Groupcache returns the strategy "groupcache": package consistenthash of golang/groupcache, with its CRC-32.
// A node's name is the peer's whole base URL.
func Groupcache() strategies.Tunable {
	return spec.Definition[int]{
		Name:     "groupcache",
		Traits:   strategies.Traits{RemoveAny: true, Minimal: true, HistoryFree: true, System: true},
		Defaults: 50,
		Options:  []spec.Option[int]{spec.Int("vnodes", "HTTPPoolOptions.Replicas", 1, strategies.MaxPoints, func(n *int) *int { return n })},
		Build:    buildGroupcache,
		Knob:     spec.OptionKnob("Replicas", 1, strategies.MaxPoints, "vnodes"),
	}.Strategy()
}

func buildGroupcache(vnodes int, r roster.Roster) (strategies.Placement, error) {
	points, err := circle.NewPoints(float64(vnodes) * float64(len(r.Up())))
	if err != nil {
		return nil, err
	}
	var label []byte
	hash := crc()
	for _, node := range slices.Backward(r.Up()) { // of equal points, the later peer's wins
		for i := range vnodes {
			label = append(strconv.AppendInt(label[:0], int64(i), 10), r.Nodes()[node].Name...)
			points.Add(hash.Sum(label), node)
		}
	}
	points.Sort()
	return plainRing{circle.New(r, points, circle.Rules{Hash: hash}), ifWeighted(r, "groupcache")}, nil
}
