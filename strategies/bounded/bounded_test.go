package bounded_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/bounded"
	"github.com/ringlab-suite/ringlab/strategies/ring"
)

func Example() {
	p, err := ring.New().Build([]strategies.Node{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}})
	if err != nil {
		panic(err)
	}
	b, err := bounded.New(p, 1.25)
	if err != nil {
		panic(err)
	}
	hot, atHome := []byte("one hot key"), 0
	for range 80 {
		if b.Acquire(hot) == p.Locate(hot) {
			atHome++
		}
	}
	fmt.Println(atHome, "of 80 stay with the owner")
	// Output: 25 of 80 stay with the owner
}

func TestEachRequestGoesToTheFirstNodeWithRoom(t *testing.T) {
	weights := []float64{1, 1, 2, 4, 1, 1, 3, 3}
	for _, spec := range []string{"ring", "rendezvous", "tokens"} {
		p := fixture.Build(spec, fixture.Weighted(weights...))
		b, loads := fixture.Must(bounded.New(p, 1.125)), make([]float64, len(weights))
		var inFlight []int
		for i := range 3000 {
			if len(inFlight) == 200 {
				b.Release(inFlight[0])
				loads[inFlight[0]]--
				inFlight = inFlight[1:]
			}
			key, want := fmt.Append(nil, i%7*(i%3)), -1
			for _, node := range p.(strategies.Copier).AppendCopies(nil, key, 8) {
				if want < 0 && loads[node]+1 <= math.Ceil(1.125*weights[node]/16*float64(len(inFlight)+1)) {
					want = node
				}
			}
			if got := b.Acquire(key); got != want {
				t.Fatalf("%s, request %d: node %d, want %d", spec, i, got, want)
			}
			loads[want]++
			inFlight = append(inFlight, want)
		}
	}
}

func TestNeedsAnOrder(t *testing.T) {
	if _, err := bounded.New(fixture.Build("modn", fixture.Caches(3)), 1.25); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("error: %v", err)
	}
}
