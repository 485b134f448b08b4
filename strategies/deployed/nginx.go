package deployed

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
	"github.com/ringlab-suite/ringlab/strategies/internal/roster"
	"github.com/ringlab-suite/ringlab/strategies/internal/spec"
)

// nginxTries is how many choices nginx makes for a key before it goes round robin.
const nginxTries = 21

// Nginx returns the strategy "nginx": `hash KEY consistent` as in nginx 1.22.1. A node's name is the address of its
// server line, as written.
func Nginx() strategies.Tunable {
	return spec.Definition[struct{}]{
		Name:   "nginx",
		Traits: strategies.Traits{Weights: true, RemoveAny: true, Minimal: true, HistoryFree: true, System: true},
		Build:  buildNginx,
		Knob:   weightKnob(10_000),
	}.Strategy()
}

func buildNginx(_ struct{}, r roster.Roster) (strategies.Placement, error) {
	const pointsPerWeight = 160
	total, err := wholeWeights(r, members(r), math.MaxInt32)
	if err != nil {
		return nil, err
	}
	points, err := circle.NewPoints(pointsPerWeight * total)
	if err != nil {
		return nil, err
	}
	for _, node := range members(r) {
		host, port := splitNginxAddress(r.Nodes()[node].Name)
		base, previous := crc32.ChecksumIEEE([]byte(host+"\x00"+port)), make([]byte, 4)
		for range pointsPerWeight * int(r.Weight(node)) {
			point := crc32.Update(base, crc32.IEEETable, previous)
			points.Add(uint64(point), node)
			binary.LittleEndian.PutUint32(previous, point)
		}
	}
	points.Sort()
	outcome := circle.New(r, skipDown(r, points), circle.Rules{Hash: crc()})
	return derivedRing{plainRing{Circle: outcome}, points, isEmpty, rotation(r)}, nil
}

func isEmpty(key []byte) bool { return len(key) == 0 }

func splitNginxAddress(address string) (host, port string) {
	if len(address) >= 5 && strings.EqualFold(address[:5], "unix:") {
		return address[5:], ""
	}
	rest := strings.TrimRight(address, "0123456789")
	if host, ok := strings.CutSuffix(rest, ":"); ok {
		return host, address[len(rest):]
	}
	return address, ""
}

// skipDown gives each point to the server that its keys reach. Of equal points nginx keeps one, even if that one is down.
func skipDown(r roster.Roster, points circle.Points) circle.Points {
	if len(r.Up()) == len(members(r)) && points.Len() > 0 {
		return points
	}
	var kept, outcome circle.Points
	last, spare := uint64(math.MaxUint64), rotation(r)
	for position, owner := range points.All() {
		if position != last {
			kept.Add(position, owner)
		}
		last = position
	}
	for i := range kept.Len() {
		position, _ := kept.At(i)
		reached := spare
		for try := range nginxTries {
			if _, owner := kept.At((i + try) % kept.Len()); r.Nodes()[owner].State == strategies.Up {
				reached = owner
				break
			}
		}
		outcome.Add(position, reached)
	}
	if kept.Len() == 0 {
		outcome.Add(0, spare)
	}
	return outcome
}
