package catalog_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
)

// fingerprint digests where a spec puts some keys and their copies, on a fresh cluster and through a history.
func fingerprint(s strategies.Strategy) string {
	nodes, digest := fixture.Caches(14), sha256.New()
	if s.Traits().Weights {
		nodes[1].Weight, nodes[12].Weight = 3, 2
	}
	p := fixture.Must(s.Build(nodes[:12]))
	for _, next := range [][]strategies.Node{nodes[:12], slices.Concat(nodes[:3], nodes[4:12]), slices.Concat(nodes[1:3], nodes[4:7], nodes[8:])} {
		p = fixture.Must(p.Update(next))
		for i := range 1000 {
			key := fmt.Appendf(nil, "clé:{%d}:%d", i/2, i)
			owners := []int{p.Locate(key)}
			if copier, ok := p.(strategies.Copier); ok {
				owners = copier.AppendCopies(owners, key, 3)
			}
			_, _ = fmt.Fprint(digest, owners)
		}
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// A spec places keys the same way for ever, so lines are added to the golden file and never changed.
func TestGoldenPlacements(t *testing.T) {
	var pinned []string
	for line := range strings.Lines(string(fixture.Must(os.ReadFile(fixture.Path("golden.txt"))))) {
		want, spec, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := fingerprint(fixture.Must(catalog.Parse(spec))); got != want {
			t.Errorf("%s places keys differently: %s, want %s", spec, got, want)
		}
		pinned = append(pinned, spec)
	}
	for _, e := range catalog.All() {
		if name := catalog.Shorten(e.Strategy); !slices.Contains(pinned, name) {
			t.Errorf("add to golden.txt: %s %s", fingerprint(e.Strategy), name)
		}
	}
}
