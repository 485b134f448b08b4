package deployed

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// Libmemcached returns the strategy "libmemcached": MEMCACHED_BEHAVIOR_KETAMA_WEIGHTED as in libmemcached 1.1.4.
// A node's name is host:port.
func Libmemcached() strategies.Tunable {
	return spec.Definition[ketama]{
		Name:    "libmemcached",
		Traits:  strategies.Traits{Weights: true, RemoveAny: true, HistoryFree: true, System: true},
		Options: []spec.Option[ketama]{ejectOption(func(k *ketama) *bool { return &k.eject })},
		Build: func(k ketama, r roster.Roster) (strategies.Placement, error) {
			servers, notes := k.servers(r)
			if len(members(r)) > 100 {
				notes = append(notes, "libmemcached 1.1.4 aborts on an assertion when a 101st server is added; this is the ring that its rule would give.")
			}
			points, err := k.points(r, servers)
			if err != nil {
				return nil, err
			}
			return plainRing{circle.New(r, points, circle.Rules{Hash: md5Low()}), notes}, nil
		},
	}.Strategy()
}

// ketama is the ring that libmemcached and twemproxy share.
type ketama struct{ eject, named bool }

func ejectOption[C any](field func(*C) *bool) spec.Option[C] {
	return spec.Bool("auto-eject", "rebuild the ring without a server that is down", field)
}

func (k ketama) servers(r roster.Roster) ([]int, caveats) {
	if k.eject {
		return r.Up(), nil
	}
	return members(r), ifDown(r, "Without automatic ejection (auto-eject), a server that is down keeps its keys, and requests for them fail.")
}

func (k ketama) label(n strategies.Node) string {
	if k.named {
		return n.Name
	}
	return strings.TrimSuffix(n.Name, ":11211")
}

// points returns the sorted points of some servers. Of equal points, the earlier server's wins.
func (k ketama) points(r roster.Roster, servers []int) (circle.Points, error) {
	total, err := wholeWeights(r, servers, math.MaxInt32)
	if err != nil {
		return circle.Points{}, err
	}
	if total > math.MaxUint32 {
		return circle.Points{}, fmt.Errorf("the weights add up to %.0f, past the system's limit of 32 bits; scale them", total)
	}
	points, err := circle.NewPoints(160 * float64(len(servers)))
	if err != nil {
		return points, err
	}
	for _, node := range servers {
		// Each step rounds to single precision, which sometimes loses a group: 25 equal servers get 39, not 40.
		share := float32(r.Weight(node)) / float32(total)
		groups := int(float32(float32(float32(share*160)/4) * float32(len(servers))))
		prefix := append(make([]byte, 0, 64), k.label(r.Nodes()[node])+"-"...)
		for i := range groups {
			addDigest(&points, strconv.AppendInt(prefix, int64(i), 10), node)
		}
	}
	points.Sort()
	return points, nil
}
