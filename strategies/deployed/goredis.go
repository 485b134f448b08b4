package deployed

import (
	"github.com/cespare/xxhash/v2"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/contest"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// GoRedis returns the strategy "go-redis": the Ring client of go-redis 9.24.0, which is rendezvous hashing of hash
// tags. A node's name is the shard's, not its address.
func GoRedis() strategies.Tunable {
	return spec.Definition[struct{}]{
		Name:   "go-redis",
		Traits: strategies.Traits{Even: true, RemoveAny: true, Minimal: true, OrderFree: true, HistoryFree: true, System: true},
		Build: func(_ struct{}, r roster.Roster) (strategies.Placement, error) {
			keyHash := func(key []byte) uint64 { return xxhash.Sum64(tagged(key, '{', '}')) }
			return struct {
				*contest.Contest
				caveats
			}{contest.New(r, keyHash, xxhash.Sum64, func(int) float64 { return 1 }), ifWeighted(r, "go-redis")}, nil
		},
	}.Strategy()
}
