package workload

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/ringlab-suite/ringlab/strategies"
)

var digits = regexp.MustCompile(`\d{1,9}`)

// counter returns which number in the names tells the nodes apart: the last that differs between the first two.
func counter(nodes []strategies.Node) int {
	first, second := digits.FindAllString(nodes[0].Name, -1), digits.FindAllString(nodes[min(1, len(nodes)-1)].Name, -1)
	for i := min(len(first), len(second)) - 1; i >= 0; i-- {
		if first[i] != second[i] {
			return i
		}
	}
	return 0
}

// count adds to one of the numbers in a name, and keeps its leading zeros.
func count(name string, which, by int) (string, bool) {
	spans := digits.FindAllStringIndex(name, which+1)
	if which >= len(spans) {
		return name, false
	}
	from, to := spans[which][0], spans[which][1]
	n, _ := strconv.Atoi(name[from:to])
	return fmt.Sprintf("%s%0*d%s", name[:from], to-from, n+by, name[to:]), true
}

// Lookalikes returns another cluster whose names are alike in the same way as these, which is what a weak hash
// stumbles on: they share a random prefix, and their counter starts elsewhere.
func Lookalikes(seed uint64, nodes []strategies.Node) []strategies.Node {
	random := Random(Seed(seed, "lookalikes"))
	prefix, which, by := word(random, 4+random.IntN(5))+"-", counter(nodes), random.IntN(50)
	others, taken := slices.Clone(nodes), make(map[string]bool, len(nodes))
	for i := range others {
		name, _ := count(nodes[i].Name, which, by)
		for taken[name] { // 9 and 09 both count on to 10
			name = "x" + name
		}
		others[i].Name, taken[name] = prefix+name, true
	}
	return others
}

// Extend returns the nodes and n more of one weight, whose names count on from the last.
func Extend(nodes []strategies.Node, n int, weight float64) []strategies.Node {
	all, taken := slices.Clone(nodes), map[string]bool{}
	for _, node := range nodes {
		taken[node.Name] = true
	}
	last, which := nodes[len(nodes)-1].Name, counter(nodes)
	for by := 1; len(all) < len(nodes)+n; by++ {
		name, ok := count(last, which, by)
		if !ok {
			name = last + "-" + strconv.Itoa(by)
		}
		if !taken[name] {
			all = append(all, strategies.Node{Name: name, Weight: weight})
		}
	}
	return all
}
