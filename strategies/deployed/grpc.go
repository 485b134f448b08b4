package deployed

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

type grpcRing struct{ least, most int }

const (
	grpcDefaultCap = 4096
	grpcLargest    = 8 << 20
)

// GRPCRing returns the strategy "grpc-ring": the ring_hash policy of gRPC-Go 1.85.0, compiled without fused
// multiply-add. A node's name is the endpoint's hash key, or else its first address.
func GRPCRing() strategies.Tunable {
	return spec.Definition[grpcRing]{
		Name:     "grpc-ring",
		Traits:   strategies.Traits{Weights: true, RemoveAny: true, OrderFree: true, HistoryFree: true, System: true},
		Defaults: grpcRing{1024, grpcDefaultCap},
		Options: []spec.Option[grpcRing]{
			spec.Int("min-ring-size", "points of all the endpoints, at least", 1, grpcLargest, func(g *grpcRing) *int { return &g.least }),
			spec.Int("max-ring-size", "points of all the endpoints, at most", 1, grpcLargest, func(g *grpcRing) *int { return &g.most }),
		},
		Build: grpcRing.build,
		Knob:  spec.OptionKnob("min_ring_size and max_ring_size", 1, grpcLargest, "min-ring-size", "max-ring-size"),
	}.Strategy()
}

func (g grpcRing) build(r roster.Roster) (strategies.Placement, error) {
	if g.least > g.most {
		return nil, fmt.Errorf("min-ring-size %d is above max-ring-size %d; raise both", g.least, g.most)
	}
	endpoints, smallest, hash := r.ByName(members(r)), 1.0, hashes.Default()
	total, err := wholeWeights(r, endpoints, math.MaxUint32)
	if err != nil {
		return nil, err
	}
	for _, node := range endpoints {
		smallest = min(smallest, r.Weight(node)/total)
	}
	scale := min(math.Ceil(smallest*float64(g.least))/smallest, float64(g.most))
	var points circle.Points
	points.Grow(int(scale) + 2)
	count, target := 0.0, 0.0
	for _, node := range endpoints {
		target += float64(scale * (r.Weight(node) / total)) // the conversion keeps the compiler from fusing
		prefix := append(make([]byte, 0, 64), r.Nodes()[node].Name+"_"...)
		for i := int64(0); count < target; i, count = i+1, count+1 {
			if r.Nodes()[node].State == strategies.Up { // an endpoint that is down is passed over, but still counts
				points.Add(hash.Sum(strconv.AppendInt(prefix, i, 10)), node)
			}
		}
	}
	points.Sort()
	var notes caveats
	if scale > grpcDefaultCap {
		notes = caveats{"gRPC-Go cuts ring sizes down to 4,096 unless the client's GRPC_RING_HASH_CAP allows more; this assumes that it does."}
	}
	return plainRing{circle.New(r, points, circle.Rules{Hash: hash}), notes}, nil
}
