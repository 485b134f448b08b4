package ring_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/catalog"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
)

func TestJavaTutorialRing(t *testing.T) {
	fixture.Recordings(t, "java-ring", func(t *testing.T, r fixture.Recording) {
		for _, search := range []string{"indexed", "binary", "tree"} {
			r.Check(t, fixture.Build("ring:hash=java-fnv,vnodes=100,label={name}&{i},wrap=false,search="+search, r.Nodes()))
		}
	})
}

// bruteForce is the ring's definition, with no sorting.
func bruteForce(nodes []strategies.Node, h hashes.Hash, vnodes int, key []byte) (owner string) {
	best := uint64(math.MaxUint64)
	for _, n := range nodes {
		for i := range max(1, int(math.Round(float64(vnodes)*n.Weight))) {
			distance := h.Sum(fmt.Appendf(nil, "%s%d", n.Name, i)) - h.Sum(key)
			if owner == "" || distance < best || distance == best && n.Name < owner {
				best, owner = distance, n.Name
			}
		}
	}
	return owner
}

// Names of ones and twos with no separator in the label make many points coincide.
func TestUpdateMatchesTheDefinition(t *testing.T) {
	node := rapid.Custom(func(t *rapid.T) strategies.Node {
		return strategies.Node{
			Name:   rapid.StringMatching("[12]{1,3}").Draw(t, "name"),
			Weight: rapid.SampledFrom([]float64{1, 1, 0.01, 0.5, 2.5}).Draw(t, "weight"),
		}
	})
	list := rapid.SliceOfNDistinct(node, 1, 6, func(n strategies.Node) string { return n.Name })
	property := rapid.Custom(func(t *rapid.T) error {
		h, vnodes := rapid.SampledFrom(hashes.All()).Draw(t, "hash"), rapid.IntRange(1, 30).Draw(t, "vnodes")
		nodes := list.Draw(t, "after")
		p := fixture.Build(fmt.Sprintf("ring:label={name}{i},hash=%s,vnodes=%d", h.Name, vnodes), list.Draw(t, "before"))
		p = fixture.Must(p.Update(nodes))
		for k := 100; k < 230; k++ {
			key := fmt.Append(nil, k)
			if got, want := nodes[p.Locate(key)].Name, bruteForce(nodes, h, vnodes, key); got != want {
				return fmt.Errorf("%s, %d vnodes, %v: key %s goes to %s, want %s", h.Name, vnodes, nodes, key, got, want)
			}
		}
		return nil
	})
	for seed := range 100 {
		if err := property.Example(seed); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for spec, want := range map[string]string{"ring:label={name}": "has no {i}", "ring:vnodes=50000000": "past the limit"} {
		_, err := fixture.Must(catalog.Parse(spec)).Build(fixture.Caches(2))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", spec, err, want)
		}
	}
}
