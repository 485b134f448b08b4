// Package bounded is consistent hashing with bounded loads (Mirrokni, Thorup and Zadimoghaddam, 2016,
// arXiv:1608.01350), as a policy for live requests over any placement that has an order of further nodes.
package bounded

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/ringlab-suite/ringlab/strategies"
)

// A Balancer sends a request to the first node in its key's order that is not full. A node is full at
// ceil(factor × fair share × requests in flight), the new one included. It is safe for concurrent use.
type Balancer struct {
	copier strategies.Copier
	limits []float64 // factor × fair share

	mu       sync.Mutex
	loads    []int
	inFlight int
	order    []int
}

// New returns a balancer with no requests in flight. The factor is at least 1; 1.25 is usual. A placement that is
// not a [strategies.Copier] gives errors.ErrUnsupported.
func New(p strategies.Placement, factor float64) (*Balancer, error) {
	copier, ok := p.(strategies.Copier)
	if !ok {
		return nil, fmt.Errorf("bounded loads need an order of further nodes: %w", errors.ErrUnsupported)
	}
	if !(factor >= 1) || math.IsInf(factor, 0) {
		return nil, fmt.Errorf("the factor of bounded loads is %g; it must be a number of 1 or more", factor)
	}
	b := &Balancer{copier: copier, limits: make([]float64, len(p.Nodes())), loads: make([]int, len(p.Nodes()))}
	total := 0.0
	for _, n := range p.Nodes() {
		if n.State == strategies.Up {
			total += n.EffectiveWeight()
		}
	}
	for i, n := range p.Nodes() {
		if n.State == strategies.Up {
			b.limits[i] = factor * n.EffectiveWeight() / total
		}
	}
	return b, nil
}

// Acquire returns the node for a request, which stays in flight until Release. It returns NoOwner only if no node
// in the key's order is up and has room.
func (b *Balancer) Acquire(key []byte) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	for tried, n := 0, 1; ; tried, n = n, 4*n {
		b.order = b.copier.AppendCopies(b.order[:0], key, n)
		for _, node := range b.order[min(tried, len(b.order)):] {
			if float64(b.loads[node]) < b.limits[node]*float64(b.inFlight+1) {
				b.loads[node]++
				b.inFlight++
				return node
			}
		}
		if len(b.order) < n {
			return strategies.NoOwner
		}
	}
}

// Release ends a request that Acquire sent to a node.
func (b *Balancer) Release(node int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if node != strategies.NoOwner {
		b.loads[node]--
		b.inFlight--
	}
}
