package measure_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

var space = measure.HashSpace(1, 200_000)

func TestReferenceRings(t *testing.T) {
	for _, want := range []struct {
		hash                     string
		stddev, peak, min, moved float64
		owner                    int
	}{
		{"xxhash", 0.071790, 1.121577, 0.899098, 0.089673, 10},
		{"md5", 0.034835, 1.066467, 0.941282, 0.103151, 2},
		{"crc32", 0.189401, 1.308365, 0.690896, 0.116581, 1},
		{"fnv1a32", 0.263727, 1.494369, 0.475298, 0.047469, 4},
	} {
		p := fixture.Build("ring:hash="+want.hash, fixture.Caches(10))
		b, m := space.Balance(p), space.Movement(p, fixture.Must(p.Update(fixture.Caches(11))))
		fixture.Near(t, want.hash+" stddev", b.Stddev, want.stddev, 1e-6)
		fixture.Near(t, want.hash+" peak", b.Peak, want.peak, 1e-6)
		fixture.Near(t, want.hash+" min", b.Min, want.min, 1e-6)
		fixture.Near(t, want.hash+" moved", m.Moved, want.moved, 1e-6)
		fixture.Near(t, want.hash+" minimum", m.Minimum, 1.0/11, 1e-12)
		if owner := p.Locate([]byte("user:123")) + 1; owner != want.owner || m.Needless != 0 || b.Method != measure.Exact || m.Method != measure.Exact {
			t.Errorf("%s: owner %d, balance %s, movement %+v", want.hash, owner, b.Method, m)
		}
	}
}

func TestWeakHashGivesOneNodeNearlyAll(t *testing.T) {
	var nodes []strategies.Node
	for port := 8081; port <= 8088; port++ {
		nodes = append(nodes, strategies.Node{Name: fmt.Sprint("http://app.example:", port)})
	}
	b := space.Balance(fixture.Build("ring:hash=fnv1a32,vnodes=1,label={name}", nodes))
	fixture.Near(t, "largest share", slices.Max(b.Shares), 0.953124, 1e-6)
}

func TestModNMovesAllButGCDOverMax(t *testing.T) {
	for _, c := range [][3]int{{3, 4, 1}, {100, 120, 20}, {10, 20, 10}, {12, 9, 3}, {1000, 1001, 1}, {1, 1, 1}} {
		m := space.Movement(fixture.Build("modn", fixture.Caches(c[0])), fixture.Build("modn", fixture.Caches(c[1])))
		fixture.Near(t, fmt.Sprint("moved ", c), m.Moved, 1-float64(c[2])/float64(max(c[0], c[1])), 1e-12)
	}
}

func TestRingVarianceFollowsTheClosedForm(t *testing.T) {
	const nodes, vnodes, clusters = 10, 100, 1000
	sum := 0.0
	for seed := range uint64(clusters) {
		sum += math.Pow(space.Balance(fixture.Build("ring:vnodes=100", workload.Hosts.Nodes(seed, nodes))).Stddev, 2)
	}
	fixture.Near(t, "root mean square stddev", math.Sqrt(sum/clusters), math.Sqrt((nodes-1.0)/(nodes*vnodes+1)), 0.003)
}

// opaque hides a placement's ranges, so that it must be sampled.
type opaque struct {
	strategies.Placement
	strategies.Copier
}

func hide(p strategies.Placement) opaque {
	copier, _ := p.(strategies.Copier)
	return opaque{p, copier}
}

func TestExactAndSampledAgree(t *testing.T) {
	for spec, copies := range map[string]int{"modn": 1, "ring:vnodes=5": 3, "ring:hash=java-fnv,wrap=false,vnodes=2": 2, "ring:hash=crc32": 1} {
		p := fixture.Build(spec, fixture.Caches(8))
		exact, sampled := space.WithCopies(copies).Balance(p), space.WithCopies(copies).Balance(hide(p))
		if exact.Method != measure.Exact || sampled.Method != measure.Sampled {
			t.Fatalf("%s: methods %s and %s", spec, exact.Method, sampled.Method)
		}
		for i := range exact.Shares {
			fixture.Near(t, spec+" ratio", sampled.Ratio(i), exact.Ratio(i), 5*sampled.Noise)
		}
		q := fixture.Must(p.Update(slices.Delete(fixture.Caches(10), 2, 3)))
		want, got := space.Movement(p, q), space.Movement(hide(p), hide(q))
		fixture.Near(t, spec+" moved", got.Moved, want.Moved, 4*got.Noise)
		fixture.Near(t, spec+" needless", got.Needless, want.Needless, 0.005)
	}
}

func TestNoiseFloorIsWhatAnEvenPlacementShows(t *testing.T) {
	b := space.Balance(hide(fixture.Build("modn", fixture.Caches(400))))
	fixture.Near(t, "stddev over noise", b.Stddev/b.Noise, 1, 0.15)
}

func TestNeedlessFollowsItsDefinition(t *testing.T) {
	p := fixture.Build("ring", fixture.Weighted(1, 1, 2))
	down := fixture.Weighted(1, 1, 2)
	down[0].State = strategies.Down
	for name, c := range map[string]struct {
		nodes       []strategies.Node
		minimum     float64
		allNeedless bool
	}{
		"all scaled alike": {fixture.Weighted(3, 3, 6), 0, true},
		"one reweighted":   {fixture.Weighted(1, 3, 2), 0.25, false},
		"one down":         {down, 0.25, false},
	} {
		m := space.Movement(p, fixture.Must(p.Update(c.nodes)))
		fixture.Near(t, name+": minimum", m.Minimum, c.minimum, 1e-12)
		if m.Moved == 0 || c.allNeedless && m.Needless != m.Moved || !c.allNeedless && m.Needless != 0 {
			t.Errorf("%s: %+v", name, m)
		}
	}
}

func TestBytesCountsWhatARingHolds(t *testing.T) {
	// A position is 8 bytes and an owner 4; binary search needs nothing else.
	s := fixture.Must(catalog.Parse("ring:search=binary,vnodes=1000"))
	fixture.Near(t, "bytes a point", float64(fixture.Must(measure.Bytes(s, fixture.Caches(50))))/50_000, 12, 0.6)
}
