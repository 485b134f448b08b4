package input

import (
	"math"
	"strings"

	"github.com/ringlab-suite/ringlab/strategies"
)

// readMemcachedList reads host:port:weight a line, as memcached clients take their servers.
func readMemcachedList(path, content string) (Cluster, error) {
	var set nodeSet
	err := eachLine(path, content, func(at place, line string) (err error) {
		name, weight := strings.TrimSpace(comment.ReplaceAllString(line, "")), 1
		if name == "" {
			return nil
		}
		if colon := strings.LastIndex(name, ":"); colon > 0 && hasPort(name[:colon]) {
			if weight, err = at.whole("weight", name[colon+1:], 0, math.MaxInt32); err != nil {
				return err
			}
			name = name[:colon]
		}
		if !hasPort(name) || strings.ContainsAny(name, " \t@") {
			return at.errorf("a line is host:port:weight; if this is a plain node list, give --from nodes")
		}
		return set.add(at, strategies.Node{Name: name, Weight: float64(max(weight, 1))})
	})
	return Cluster{Nodes: set.nodes, Spec: "libmemcached"}, err
}
