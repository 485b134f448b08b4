package deployed

import (
	"errors"
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
	"github.com/ringlab-suite/ringlab/strategies/internal/table"
)

// Kafka returns the strategy "kafka": the default partitioner of the Java client 3.8.0. The nodes are partitions, in
// list order or, if their names are all numbers, in the order of those.
func Kafka() strategies.Tunable {
	return spec.Definition[struct{}]{
		Name:   "kafka",
		Traits: strategies.Traits{Even: true, HistoryFree: true, System: true},
		Build:  buildKafka,
	}.Strategy()
}

func buildKafka(_ struct{}, r roster.Roster) (strategies.Placement, error) {
	partitions, numbers, numbered := members(r), make([]int, len(r.Nodes())), true
	if partitions == nil {
		return nil, errors.New("no partitions; a topic needs at least one")
	}
	for _, i := range partitions {
		number, err := strconv.Atoi(r.Nodes()[i].Name)
		numbers[i], numbered = number, numbered && err == nil
	}
	if numbered {
		slices.SortStableFunc(partitions, func(a, b int) int { return numbers[a] - numbers[b] })
	}
	hash := hashes.Hash{Name: "kafka murmur2", Bits: 31, Sum: func(key []byte) uint64 { return uint64(murmur2(key, 0x9747b28c) & 0x7fffffff) }}
	return struct {
		*table.Table
		caveats
	}{
		table.New(r, hash, table.Entries(partitions)),
		append(ifWeighted(r, "Kafka"), ifDown(r, "A partition that is down keeps its keys, and writes to it wait.")...),
	}, nil
}
