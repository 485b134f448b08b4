package deployed

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
	"github.com/ringlab-suite/ringlab/strategies/internal/table"
)

const redisSlots = 16384

// RedisCluster returns the strategy "redis-cluster", as in Redis 7.0.15. The nodes are masters. Their Slots are taken
// as given; if none has any, the table is that of `redis-cli --cluster create`. Unequal weights, and any later change,
// are a `--cluster rebalance --cluster-use-empty-masters` that contacts the first node.
func RedisCluster() strategies.Tunable {
	return spec.Definition[struct{}]{
		Name:   "redis-cluster",
		Traits: strategies.Traits{Weights: true, RemoveAny: true, System: true},
		Build:  buildRedis,
	}.Strategy()
}

type redisCluster struct {
	*table.Table
	caveats
}

func buildRedis(_ struct{}, r roster.Roster) (strategies.Placement, error) {
	owners := slices.Repeat([]int32{strategies.NoOwner}, redisSlots)
	for i, n := range r.Nodes() {
		for _, run := range n.Slots {
			for slot := run.First; slot <= run.Last; slot++ {
				if slot < 0 || slot >= redisSlots || owners[slot] != strategies.NoOwner {
					return nil, fmt.Errorf("node %q has slot %d, which is another node's or not from 0 to %d", n.Name, slot, redisSlots-1)
				}
				owners[slot] = int32(i)
			}
		}
	}
	if !slices.ContainsFunc(r.Nodes(), func(n strategies.Node) bool { return n.Slots != nil }) {
		if len(members(r)) > redisSlots {
			return nil, roster.Unsupported(fmt.Sprintf("Redis Cluster has only %d slots to give to masters", redisSlots))
		}
		if create(r, owners); !r.EqualWeights(members(r)) {
			rebalance(owners, masterWeights(r))
		}
	}
	return newRedisCluster(r, owners), nil
}

func newRedisCluster(r roster.Roster, owners []int32) redisCluster {
	notes := ifDown(r, "A master that is down keeps its slots: one of its replicas takes them all over, or else requests for them fail.")
	if slices.Contains(owners, strategies.NoOwner) {
		notes = append(notes, "Some slots have no master.")
	}
	return redisCluster{table.New(r, hashes.Hash{Name: "crc16{}", Bits: 16, Sum: redisHash}, owners), notes}
}

// redisHash is the CRC-16/XMODEM of a key's hash tag.
func redisHash(key []byte) uint64 {
	var sum uint16
	for _, b := range tagged(key, '{', '}') {
		x := sum>>8 ^ uint16(b)
		x ^= x >> 4
		sum = sum<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return uint64(sum)
}

// create deals out equal runs of slots, to one master of each host in turn.
func create(r roster.Roster, owners []int32) {
	type seat struct{ turn, host int }
	masters, next, seats := members(r), map[string]seat{}, make([]seat, len(r.Nodes()))
	for _, node := range masters {
		name := r.Nodes()[node].Name
		host := name[:strings.LastIndex(name, ":")+1]
		if seats[node] = next[host]; seats[node].turn == 0 || host == "" {
			seats[node] = seat{0, node}
		}
		next[host] = seat{seats[node].turn + 1, seats[node].host}
	}
	slices.SortFunc(masters, func(a, b int) int { return cmp.Or(seats[a].turn-seats[b].turn, seats[a].host-seats[b].host) })
	slot, cursor := 0, float32(0)
	for i, node := range masters {
		cursor += redisSlots / float32(len(masters))
		last := max(slot, int(math.Round(float64(cursor-1))))
		for ; slot < redisSlots && (slot <= last || i == len(masters)-1); slot++ {
			owners[slot] = int32(node)
		}
	}
}

func masterWeights(r roster.Roster) []float32 {
	weights := make([]float32, len(r.Nodes()))
	for _, node := range members(r) {
		weights[node] = float32(r.Weight(node))
	}
	return weights
}

// Update rebalances if the masters or their weights change. A list with other Slots is taken as given.
func (c redisCluster) Update(nodes []strategies.Node) (strategies.Placement, error) {
	next, renumber, err := c.Next(nodes)
	if err != nil {
		return nil, err
	}
	weights, before := masterWeights(next), make([]float32, len(nodes))
	pinned := make([][]strategies.SlotRange, len(nodes))
	for old, weight := range masterWeights(c.Roster) {
		if renumber[old] == strategies.NoOwner { // it is drained with a weight of 0, and then deleted
			renumber[old], weights, before = len(weights), append(weights, 0), append(before, weight)
			continue
		}
		before[renumber[old]], pinned[renumber[old]] = weight, c.Nodes()[old].Slots
	}
	asBefore := func(n strategies.Node, slots []strategies.SlotRange) bool {
		return n.Slots == nil || slices.Equal(n.Slots, slots)
	}
	if !slices.EqualFunc(nodes, pinned, asBefore) {
		return buildRedis(struct{}{}, next)
	}
	owners := slices.Clone(c.Owners())
	for slot, owner := range owners {
		if owner != strategies.NoOwner {
			owners[slot] = int32(renumber[owner])
		}
	}
	if !slices.Equal(weights, before) {
		if slices.Contains(owners, strategies.NoOwner) || len(next.Up()) < max(1, len(members(next))) {
			return nil, errors.New("redis-cli rebalances only a cluster in which every slot has a master that is up")
		}
		rebalance(owners, weights)
	}
	if int(slices.Max(owners)) >= len(nodes) {
		return nil, errors.New("redis-cli cannot drain the master that leaves: every other master is above its target")
	}
	return newRedisCluster(next, owners), nil
}

// rebalance moves the lowest slots of the fullest master to the neediest, until each has its target.
func rebalance(owners []int32, weights []float32) {
	held := make([][]int, len(weights))
	for slot, owner := range owners {
		held[owner] = append(held[owner], slot)
	}
	surplus := surpluses(held, weights)
	order := make([]int, len(surplus))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return surplus[a] - surplus[b] })
	for len(order) > 1 {
		switch taker, giver := order[0], order[len(order)-1]; {
		case surplus[taker] >= 0:
			order = order[1:]
		case surplus[giver] <= 0:
			order = order[:len(order)-1]
		default:
			owners[held[giver][0]], held[giver] = int32(taker), held[giver][1:]
			surplus[taker]++
			surplus[giver]--
		}
	}
}

// surpluses returns the slots that each master has past its target, or nil if all are within 2% of theirs.
func surpluses(held [][]int, weights []float32) []int {
	var total float32
	var takers []int
	for _, w := range weights {
		total += w
	}
	surplus, spare, uneven := make([]int, len(weights)), 0, false
	for i, w := range weights {
		target, has := int(float32(redisSlots/total)*w), len(held[i])
		surplus[i] = has - target
		if spare += surplus[i]; surplus[i] <= 0 && w > 0 {
			takers = append(takers, i)
		}
		uneven = uneven || has == 0 && target > 1 || has > 0 && float32(math.Abs(100-100*float64(target)/float64(has))) > 2
	}
	if !uneven {
		return nil
	}
	// Truncation leaves a few slots over, which go to the masters that give none.
	for i := 0; spare > 0 && takers != nil; i = (i + 1) % len(takers) {
		surplus[takers[i]]--
		spare--
	}
	return surplus
}
