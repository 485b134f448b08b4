package deployed

import (
	"bytes"
	"fmt"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

type haproxy struct {
	hash, key             string
	avalanche, allBackups bool
}

const haproxyMaxWeight = 256

// HAProxy returns the strategy "haproxy": `hash-type consistent` as in HAProxy 2.6.12. Points come from a node's ID
// or, without one, from its position; names play no part.
func HAProxy() strategies.Tunable {
	return spec.Definition[haproxy]{
		Name:     "haproxy",
		Traits:   strategies.Traits{Weights: true, Minimal: true, HistoryFree: true, System: true},
		Defaults: haproxy{hash: "sdbm", key: "whole", avalanche: true},
		Options: []spec.Option[haproxy]{
			spec.Choice("hash", "of keys", []string{"sdbm", "djb2", "crc32"}, func(h *haproxy) *string { return &h.hash }),
			spec.Bool("avalanche", "mix the key's hash", func(h *haproxy) *bool { return &h.avalanche }),
			spec.Choice("key", "hash all of a key, up to its ?, or up to its comma", []string{"whole", "uri", "hdr"},
				func(h *haproxy) *string { return &h.key }),
			spec.Bool("all-backups", "with no server up, use every backup and not just the first", func(h *haproxy) *bool { return &h.allBackups }),
		},
		Build: haproxy.build,
		Knob:  weightKnob(haproxyMaxWeight),
	}.Strategy()
}

func (h haproxy) build(r roster.Roster) (strategies.Placement, error) {
	const pointsPerWeight = 16
	servers, spare := r.Up(), rotation(r)
	if backups := having(r, strategies.Backup); len(servers) == 0 && backups != nil {
		if servers = backups; !h.allBackups {
			servers, spare = backups[:1], backups[0]
		}
	}
	total, err := wholeWeights(r, servers, haproxyMaxWeight)
	if err != nil {
		return nil, err
	}
	ids, err := serverIDs(r.Nodes())
	if err != nil {
		return nil, err
	}
	points, err := circle.NewPoints(pointsPerWeight * total)
	if err != nil {
		return nil, err
	}
	for _, node := range servers {
		for j := range pointsPerWeight * int(r.Weight(node)) {
			points.Add(uint64(avalanche(uint32(ids[node]*pointsPerWeight*haproxyMaxWeight+j))), node)
		}
	}
	points.Sort()
	var notes caveats
	if !h.avalanche && h.hash != "crc32" {
		notes = caveats{"Without avalanche, " + h.hash + " leaves similar keys close together, so real load can be far less even than the hash space; try your keys."}
	}
	outcome := circle.New(r, midpoints(points), circle.Rules{Hash: h.function()})
	return derivedRing{plainRing{outcome, notes}, points, func(key []byte) bool { return len(h.cut(key)) == 0 }, spare}, nil
}

// serverIDs numbers the servers that have no id. The counter passes the ids in use, and goes up after every server.
func serverIDs(nodes []strategies.Node) ([]int, error) {
	ids, used := make([]int, len(nodes)), map[int]bool{}
	for _, n := range nodes {
		if n.ID < 0 || n.ID > 0 && used[n.ID] {
			return nil, fmt.Errorf("node %q has id %d; ids are positive and must differ", n.Name, n.ID)
		}
		used[n.ID] = true
	}
	next := 1
	for i, n := range nodes {
		if ids[i] = n.ID; n.ID == 0 {
			for used[next] {
				next++
			}
			ids[i] = next
		}
		next++
	}
	return ids, nil
}

// midpoints turns the nearest-point rule into the usual one: a point's keys end halfway to the next point.
func midpoints(points circle.Points) (ends circle.Points) {
	ends.Grow(points.Len())
	for i := range points.Len() {
		position, owner := points.At(i)
		next, _ := points.At((i + 1) % points.Len())
		ends.Add(uint64(uint32(position)+uint32(next-position)/2), owner)
	}
	ends.Sort()
	return ends
}

// avalanche is Bob Jenkins's six-step integer hash, and a multiplication.
func avalanche(x uint32) uint32 {
	x = 4097*x + 0x7ed55d16
	x ^= x>>19 ^ 0xc761c23c
	x = 33*x + 0x165667b1
	x = (x + 0xd3a2646c) ^ x<<9
	x = 9*x + 0xfd7046c5
	x ^= x>>16 ^ 0xb55a4f09
	return x * 3221225473
}

// cut returns the part of a key that is hashed. In a header, a comma between quotes does not end the value.
func (h haproxy) cut(key []byte) []byte {
	switch h.key {
	case "uri":
		key, _, _ = bytes.Cut(key, []byte("?"))
	case "hdr":
		end := 0
		for quoted := false; end < len(key) && (quoted || key[end] != ','); end++ {
			if quoted && key[end] == '\\' {
				end++
			} else if key[end] == '"' {
				quoted = !quoted
			}
		}
		key = bytes.Trim(key[:min(end, len(key))], " \t")
	}
	return key
}

func (h haproxy) function() hashes.Hash {
	start, multiplier, sum := uint32(0), uint32(65599), crc().Sum
	if h.hash == "djb2" {
		start, multiplier = 5381, 33
	}
	if h.hash != "crc32" {
		sum = func(key []byte) uint64 {
			x := start
			for _, b := range key {
				x = x*multiplier + uint32(b)
			}
			return uint64(x)
		}
	}
	return hashes.Hash{Name: fmt.Sprint("haproxy ", h.hash, " ", h.key, " ", h.avalanche), Bits: 32, Sum: func(key []byte) uint64 {
		if h.avalanche {
			return uint64(avalanche(uint32(sum(h.cut(key)))))
		}
		return sum(h.cut(key))
	}}
}
