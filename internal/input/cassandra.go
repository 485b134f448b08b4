package input

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

var (
	// ringRow captures address, rack, status, state and token. A long rack runs into the status.
	ringRow   = regexp.MustCompile(`^\s*(\S+)\s+(.*?)\s*(Up|Down|\?)\s+(Normal|Joining|Leaving|Moving)\s.*\s(\S+)\s*$`)
	ringFrame = regexp.MustCompile(`^\s*(=*|-?\d+|Address\s.*Token|(#|Warning:|To view status|Note:|WARN\b).*|.*nodetool.* ring\b.*)\s*$`)
)

// readNodetoolRing reads the output of nodetool ring. A node's weight is its tokens over those of a typical node.
func readNodetoolRing(path, content string) (Cluster, error) {
	var set nodeSet
	var datacenters, joining []string
	index, taken := map[string]int{}, map[int64]bool{}
	err := eachLine(path, content, func(at place, line string) error {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "Datacenter:"); ok {
			datacenters = append(datacenters, strings.TrimSpace(name))
			return nil
		}
		row := ringRow.FindStringSubmatch(line)
		switch {
		case row == nil && ringFrame.MatchString(line):
			return nil
		case row == nil:
			return at.errorf("not a line of nodetool ring, whose rows read: address rack status state load owns token (nodetool status has no tokens)")
		case row[4] == "Joining":
			joining = append(joining, row[1])
			return nil
		}
		token, err := strconv.ParseInt(row[5], 10, 64)
		if err != nil {
			return at.refuse("token "+row[5], "only Murmur3Partitioner is, whose tokens have 64 bits")
		}
		if taken[token] {
			return at.errorf("token %d is listed twice", token)
		}
		if taken[token] = true; index[row[1]] == 0 {
			n := strategies.Node{Name: row[1], Zone: strings.Join(slices.Concat(datacenters[max(0, len(datacenters)-1):], row[2:3]), "/")}
			if row[3] == "Down" {
				n.State = strategies.Down
			}
			if err := set.add(at, n); err != nil {
				return err
			}
			index[n.Name] = len(set.nodes)
		}
		n := &set.nodes[index[row[1]]-1]
		n.Tokens = append(n.Tokens, token)
		return nil
	})
	if err != nil || set.nodes == nil {
		return Cluster{}, err
	}
	slices.SortStableFunc(set.nodes, func(a, b strategies.Node) int { return len(a.Tokens) - len(b.Tokens) })
	typical := len(set.nodes[(len(set.nodes)-1)/2].Tokens)
	slices.SortFunc(set.nodes, func(a, b strategies.Node) int { return strings.Compare(a.Name, b.Name) })
	for i, n := range set.nodes {
		set.nodes[i].Weight = float64(len(n.Tokens)) / float64(typical)
	}
	c := Cluster{Nodes: set.nodes, Spec: fmt.Sprint("cassandra:vnodes=", typical)}
	if slices.Sort(joining); joining != nil {
		c.Notes = append(c.Notes, "Left out as still joining: "+text.List(slices.Compact(joining), 5)+".")
	}
	if len(datacenters) > 1 {
		c.Notes = append(c.Notes, "The datacenters ("+text.List(datacenters, 5)+") are taken as one ring, as SimpleStrategy does. "+
			"NetworkTopologyStrategy gives each its own: for that, keep just one datacenter's part of the file.")
	}
	return c, nil
}
