package input

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/internal/workload"
	"github.com/ringlab-suite/ringlab/strategies"
)

// A Cluster is what a CLUSTER argument describes.
type Cluster struct {
	Nodes []strategies.Node
	Named bool    // the names are the user's own, not made from a count
	Spec  string  // of the strategy that a config describes; empty for a list or a count
	Key   string  // what the config hashes, in its own words, where it says
	URL   URLPart // the part of a request's target that this is
	Notes []string

	kind, expression string // the expression is Key with any text round its variables, which may be a secret
}

// A URLPart is what a config hashes of a request's target.
type URLPart int

// The parts.
const (
	NoURL      URLPart = iota // something else, or it does not say
	WholeURL                  // path and query
	PathOnly                  // the model cuts the query off by itself, so the whole target serves too
	NormalPath                // decoded, without doubled slashes or dot segments: nginx's $uri
)

// Reconcile readies a cluster for comparison with another on one set of keys, which may come from an access log.
func (c *Cluster) Reconcile(other Cluster, fromLog bool) error {
	c.Notes = append(c.Notes, other.Notes...)
	switch {
	case c.Key == "" || other.Key == "":
		return nil
	case c.kind == other.kind && !strings.EqualFold(c.expression, other.expression),
		fromLog && c.URL != other.URL && max(c.URL, other.URL) == NormalPath:
		return fmt.Errorf("the configs do not hash the same text (one of %s, the other of %s), so a request has another key in each and nearly all may move; "+
			"to see the rest of the change, give both the same key", c.Key, other.Key)
	case c.kind != other.kind:
		c.Notes = append(c.Notes, fmt.Sprintf("These figures assume that %s in the one config is the same text as %s in the other.", c.Key, other.Key))
	}
	c.URL = min(c.URL, other.URL)
	return nil
}

// A ClusterSource is a CLUSTER argument and its flags.
type ClusterSource struct {
	Arg        string // a count, a path, or "-" for Stdin
	Stdin      io.Reader
	From, Pool string
}

// A kind is a format of file.
type kind struct {
	name  string
	signs []*regexp.Regexp // all appear in a file of this kind, outside comments
	read  func(path, content string) ([]pool, error)
}

// A pool is one cluster of a file. It is read only if chosen, so that the faults of the others do not matter.
type pool struct {
	name string
	read func() (Cluster, error)
}

func only(read func(path, content string) (Cluster, error)) func(path, content string) ([]pool, error) {
	return func(path, content string) ([]pool, error) {
		return []pool{{"", func() (Cluster, error) { return read(path, content) }}}, nil
	}
}

func signs(patterns ...string) (list []*regexp.Regexp) {
	for _, p := range patterns {
		list = append(list, regexp.MustCompile("(?m)"+p))
	}
	return list
}

var kinds = []kind{
	{"redis-cluster", signs(`^\W*[0-9a-f]{40} \S*:\d+\S* \S*(master|slave)`), only(readClusterNodes)},
	{"cassandra", signs(`^\W*Address\s+(Rack|Load|DC)\b`), only(readNodetoolRing)},
	{"twemproxy", signs(`(^|[{,])\s*"?(servers|distribution)"?\s*:(\s|$|\[)`), readTwemproxy},
	{"haproxy", signs(`^\s*(backend|listen|frontend|defaults)\b[^;{]*$`, `^\s*(server(-template)?[ \t]+\S+[ \t]+\S|balance\s|hash-type\s|bind\s)`), readHAProxy},
	{"nginx", signs(`(^|[\s;{}])((upstream\s+\S+|http|stream|events|server)\s*\{|include\s+\S+\s*;)`), readNginx},
	{"libmemcached", signs(`\A\s*[^\s:,;]+:\d+:\d+\s*$`), only(readMemcachedList)},
	{"nodes", nil, only(readNodeList)},
}

// Kinds returns the values of --from.
func Kinds() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

var count = regexp.MustCompile(`^[+-]?\d+$`)

// Load reads the cluster.
func (s ClusterSource) Load() (Cluster, error) {
	if count.MatchString(s.Arg) {
		n, err := strconv.Atoi(s.Arg)
		switch {
		case err != nil || n < 1 || n > strategies.MaxNodes:
			return Cluster{}, fmt.Errorf("a count of %s nodes is not from 1 to the limit of %s", s.Arg, text.Count(strategies.MaxNodes))
		case s.From+s.Pool != "":
			return Cluster{}, fmt.Errorf("--from and --pool are for a file, and %s is a count; for a system's rule, give -s", s.Arg)
		}
		return Cluster{Nodes: workload.Numbered(n)}, nil
	}
	content, err := readText(s.Arg, s.Stdin)
	if err != nil {
		return Cluster{}, err
	}
	return s.parse(content)
}

func (s ClusterSource) parse(content string) (Cluster, error) {
	k, err := s.kindOf(content)
	if err != nil {
		return Cluster{}, err
	}
	pools, err := k.read(s.Arg, content)
	if err != nil {
		return Cluster{}, err
	}
	p, err := s.choose(pools, k)
	if err != nil {
		return Cluster{}, err
	}
	c, err := p.read()
	if err == nil && len(c.Nodes) == 0 {
		err = fmt.Errorf("%s: no nodes; a cluster needs at least one", s.Arg)
	}
	c.Named, c.kind, c.expression = true, k.name, cmp.Or(c.expression, c.Key)
	return c, err
}

func (s ClusterSource) kindOf(content string) (kind, error) {
	if s.From != "" {
		if i := slices.Index(Kinds(), s.From); i >= 0 {
			return kinds[i], nil
		}
		return kind{}, fmt.Errorf("--from %s is not one of %s", text.Quote(s.From), strings.Join(Kinds(), ", "))
	}
	const enough = 1 << 19
	opening := comment.ReplaceAllString(content[:min(len(content), enough)], "")
	return kinds[slices.IndexFunc(kinds, func(k kind) bool {
		return !slices.ContainsFunc(k.signs, func(sign *regexp.Regexp) bool { return !sign.MatchString(opening) })
	})], nil
}

func (s ClusterSource) choose(pools []pool, k kind) (pool, error) {
	var names []string
	for _, p := range pools {
		if slices.Contains(names, p.name) && (s.Pool == "" || s.Pool == p.name) {
			return pool{}, fmt.Errorf("%s has two pools named %s; rename one", s.Arg, text.Quote(p.name))
		}
		names = append(names, p.name)
	}
	switch i := slices.Index(names, s.Pool); {
	case len(pools) == 0:
		return pool{}, fmt.Errorf("%s, read as a config of %s, has no pool of servers; if it is another kind of file, give --from", s.Arg, k.name)
	case i >= 0:
		return pools[i], nil
	case s.Pool == "" && len(pools) == 1:
		return pools[0], nil
	case s.Pool == "":
		return pool{}, fmt.Errorf("%s has several pools: %s; choose one with --pool", s.Arg, text.List(names, 100))
	case names[0] == "":
		return pool{}, fmt.Errorf("%s has no pools; leave out --pool", s.Arg)
	}
	return pool{}, fmt.Errorf("%s has no pool %s; it has %s", s.Arg, text.Quote(s.Pool), text.List(names, 100))
}
