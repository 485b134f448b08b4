package deployed

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/bucket"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

type cassandra struct{ vnodes, seed int }

// Cassandra returns the strategy "cassandra": Murmur3Partitioner with SimpleStrategy copies, as in Cassandra 3.11.13.
// A node without Tokens draws vnodes × weight random ones, seeded by its name.
func Cassandra() strategies.Tunable {
	return spec.Definition[cassandra]{
		Name: "cassandra",
		Traits: strategies.Traits{
			Weights: true, RemoveAny: true, Minimal: true, OrderFree: true, HistoryFree: true, Copies: true, System: true,
		},
		Defaults: cassandra{vnodes: 256},
		Options: []spec.Option[cassandra]{
			spec.Int("vnodes", "num_tokens of a node whose tokens are not given", 1, strategies.MaxPoints, func(c *cassandra) *int { return &c.vnodes }),
			spec.Int("seed", "of the random tokens", 0, math.MaxInt32, func(c *cassandra) *int { return &c.seed }),
		},
		Build: cassandra.build,
		Knob:  tokenKnob,
	}.Strategy()
}

// tokenKnob draws every node's tokens afresh, as a change of num_tokens does. Cassandra allows 1,536.
func tokenKnob(s strategies.Tunable) strategies.Knob {
	knob := spec.OptionKnob("num_tokens", 1, 1536, "vnodes")(s)
	turn := knob.Turn
	knob.Turn = func(nodes []strategies.Node, value int) (strategies.Strategy, []strategies.Node, error) {
		nodes = slices.Clone(nodes)
		for i := range nodes {
			nodes[i].Tokens = nil
		}
		return turn(nodes, value)
	}
	return knob
}

func (c cassandra) build(r roster.Roster) (strategies.Placement, error) {
	const signBit = 1 << 63 // flipping it keeps the order of signed tokens
	nodes, total, drawn := r.ByName(members(r)), 0.0, make([]float64, len(r.Nodes()))
	for _, node := range nodes {
		if len(r.Nodes()[node].Tokens) == 0 {
			drawn[node] = circle.Count(c.vnodes, r.Weight(node))
		}
		total += drawn[node] + float64(len(r.Nodes()[node].Tokens))
	}
	points, err := circle.NewPoints(total)
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		for _, token := range r.Nodes()[node].Tokens {
			points.Add(uint64(token)^signBit, node)
		}
		stream := bucket.Stream(bucket.Word(xxhash.Sum64String(r.Nodes()[node].Name), c.seed))
		for range int(drawn[node]) {
			points.Add(stream.Next(), node)
		}
	}
	points.Sort()
	notes := append(ifDown(r, "A Cassandra node that is down keeps its tokens: the other copies serve its keys."),
		"Copies follow SimpleStrategy; a real keyspace may place them rack-aware.")
	if slices.Max(drawn) > 0 {
		notes = append(notes, "Tokens that are not given are drawn at random; a real cluster may use the token allocator, which is more even.")
	}
	if slices.ContainsFunc(r.Nodes(), func(n strategies.Node) bool {
		return len(n.Tokens) > 0 && float64(len(n.Tokens)) != circle.Count(c.vnodes, n.EffectiveWeight())
	}) {
		notes = append(notes, "Given tokens stand: the option vnodes applies only to nodes without any.")
	}
	hash := hashes.Hash{Name: "cassandra token", Bits: 64, Sum: func(key []byte) uint64 { return uint64(token(key)) ^ signBit }}
	return struct {
		circle.Walker
		caveats
	}{circle.Walker{Circle: circle.New(r, points, circle.Rules{Hash: hash})}, notes}, nil
}

// token is the first half of MurmurHash3 x64 128, but for Cassandra's reading of the last bytes as signed.
func token(key []byte) int64 {
	const c1, c2 = 0x87c37b91114253d5, 0x4cf5ad432745937f
	var h1, h2 uint64
	rest := key
	for ; len(rest) >= 16; rest = rest[16:] {
		h1 ^= bits.RotateLeft64(binary.LittleEndian.Uint64(rest)*c1, 31) * c2
		h1 = (bits.RotateLeft64(h1, 27)+h2)*5 + 0x52dce729
		h2 ^= bits.RotateLeft64(binary.LittleEndian.Uint64(rest[8:])*c2, 33) * c1
		h2 = (bits.RotateLeft64(h2, 31)+h1)*5 + 0x38495ab5
	}
	var tail [2]uint64
	for i, b := range rest {
		tail[i/8] ^= uint64(int8(b)) << (8 * (i % 8))
	}
	h1 ^= bits.RotateLeft64(tail[0]*c1, 31)*c2 ^ uint64(len(key))
	h2 ^= bits.RotateLeft64(tail[1]*c2, 33)*c1 ^ uint64(len(key))
	finish := func(h uint64) uint64 {
		h = (h ^ h>>33) * 0xff51afd7ed558ccd
		h = (h ^ h>>33) * 0xc4ceb9fe1a85ec53
		return h ^ h>>33
	}
	switch t := int64(finish(h1+h2) + finish(h1+2*h2)); {
	case len(key) == 0:
		return math.MinInt64
	case t == math.MinInt64: // that token is kept for the empty key
		return math.MaxInt64
	default:
		return t
	}
}
