// Package rendezvous is highest random weight hashing (Thaler and Ravishankar, 1996), with the logarithmic method for
// unequal weights (Schindelhauer and Schomaker, 2005).
//
// Every node scores the key, and the best score wins. At equal weights it agrees with dgryski/go-rendezvous.
package rendezvous

import (
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/contest"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// New returns the strategy "rendezvous" at its defaults.
func New() strategies.Tunable {
	return spec.HashOnly(spec.Definition[hashes.Hash]{
		Name: "rendezvous",
		Traits: strategies.Traits{
			Weights: true, Even: true, RemoveAny: true, Minimal: true, OrderFree: true, HistoryFree: true, Copies: true,
		},
		Build: func(hash hashes.Hash, r roster.Roster) (strategies.Placement, error) {
			return contest.Ranking{Contest: contest.New(r, hash.Sum, hash.Sum, r.Weight)}, nil
		},
	}).Strategy()
}
