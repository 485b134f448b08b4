package input

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
)

var (
	redisID = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// redisNoise matches what comes with pasted output: a prompt, redis-cli's warning, the last line of nodes.conf.
	redisNoise = regexp.MustCompile(`(?i)^\s*(#|vars |warning:)|cluster nodes`)
)

// readClusterNodes reads the output of CLUSTER NODES. The node that was asked comes first, as it does for redis-cli.
func readClusterNodes(path, content string) (Cluster, error) {
	const slotsFrom = 8
	var set nodeSet
	var taken [16384]bool
	c, asked := Cluster{Spec: "redis-cluster"}, 0
	err := eachLine(path, content, func(at place, line string) error {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || redisNoise.MatchString(line):
			return nil
		case len(fields) < slotsFrom || !redisID.MatchString(fields[0]):
			return at.errorf("not a line of CLUSTER NODES, which reads: id address flags master ping pong epoch link slots")
		}
		flags := strings.Split(fields[2], ",")
		if !slices.Contains(flags, "master") || len(fields) == slotsFrom && (slices.Contains(flags, "noaddr") || slices.Contains(flags, "fail")) {
			return nil // a replica, or what a failover left behind
		}
		address := fields[1][:strings.IndexAny(fields[1]+"@", "@,")]
		n := strategies.Node{Name: address, Weight: 1, Slots: []strategies.SlotRange{}}
		if slices.Contains(flags, "fail") {
			n.State = strategies.Down
		}
		if slices.Contains(flags, "myself") {
			asked = len(set.nodes)
		}
		for _, field := range fields[slotsFrom:] {
			if field[0] == '[' {
				c.Notes = []string{"Some slots are migrating; each is counted for the master that still owns it."}
				continue
			}
			run, err := claimSlots(at, field, taken[:])
			if err != nil {
				return err
			}
			n.Slots = append(n.Slots, run)
		}
		return set.add(at, n)
	})
	if err == nil && set.nodes != nil {
		c.Nodes = slices.Concat(set.nodes[asked:asked+1], set.nodes[:asked], set.nodes[asked+1:])
	}
	return c, err
}

func claimSlots(at place, field string, taken []bool) (run strategies.SlotRange, err error) {
	first, last, ranged := strings.Cut(field, "-")
	if !ranged {
		last = first
	}
	if run.First, err = at.whole("slot", first, 0, len(taken)-1); err != nil {
		return run, err
	}
	if run.Last, err = at.whole("slot", last, run.First, len(taken)-1); err != nil {
		return run, err
	}
	for slot := run.First; slot <= run.Last; slot++ {
		if taken[slot] {
			return run, at.errorf("slot %d has two masters; give the output of one node", slot)
		}
		taken[slot] = true
	}
	return run, nil
}
