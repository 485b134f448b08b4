package deployed

import (
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
	"github.com/ringlab-suite/ringlab/strategies/internal/table"
)

// NginxMod returns the strategy "nginx-mod": plain `hash KEY` as in nginx 1.22.1.
func NginxMod() strategies.Tunable {
	return spec.Definition[struct{}]{
		Name:   "nginx-mod",
		Traits: strategies.Traits{Weights: true, HistoryFree: true, System: true},
		Build:  buildNginxMod,
	}.Strategy()
}

// A rehasher lays the servers side by side, each as wide as its weight, and hashes again when it hits one that is down.
type rehasher struct {
	roster.Roster
	servers []int
	ends    []uint64
	salts   [nginxTries]uint32 // the CRC of each try's prefix
	spare   int
}

func buildNginxMod(_ struct{}, r roster.Roster) (strategies.Placement, error) {
	h := &rehasher{Roster: r, servers: members(r), spare: rotation(r)}
	if _, err := wholeWeights(r, h.servers, math.MaxInt32); err != nil {
		return nil, err
	}
	var total uint64
	for _, node := range h.servers {
		total += uint64(r.Weight(node))
		h.ends = append(h.ends, total)
	}
	for try := 1; try < nginxTries; try++ {
		h.salts[try] = crc32.ChecksumIEEE([]byte(strconv.Itoa(try)))
	}
	if total == 0 || len(h.servers) > len(r.Up()) {
		return h, nil // a second try depends on more of the key than its first hash, so there are no ranges
	}
	owners := make([]int32, 1<<crcHigh().Bits)
	for position := range owners {
		owners[position] = int32(h.at(uint64(position)))
	}
	return firstTry{table.New(r, crcHigh(), owners), h.spare}, nil
}

// Caveats implements strategies.Caveater.
func (*rehasher) Caveats() []string {
	return []string{"A second try follows from the first and the key's length, so keys of one length go from a server that is down to only a few others; try your keys."}
}

func (h *rehasher) at(hash uint64) int {
	i, _ := slices.BinarySearch(h.ends, hash%h.ends[len(h.ends)-1]+1)
	return h.servers[i]
}

func (h *rehasher) Locate(key []byte) int {
	var hash uint64
	for try := 0; try < nginxTries && len(key) > 0 && len(h.servers) > 0; try++ {
		hash += uint64(crc32.Update(h.salts[try], crc32.IEEETable, key) >> 16 & 0x7fff)
		if node := h.at(hash); h.Nodes()[node].State == strategies.Up {
			return node
		}
	}
	return h.spare
}

// firstTry is the placement when no server is down.
type firstTry struct {
	*table.Table
	spare int
}

func (f firstTry) Locate(key []byte) int {
	if len(key) == 0 {
		return f.spare
	}
	return f.Table.Locate(key)
}
