package input

import (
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
	Nodes    []strategies.Node
	Named    bool   // the names are the user's own, not made from a count
	Spec     string // of the strategy that a config describes; empty for a list or a count
	Key      string // what the config hashes, in its own words, where it says
	KeyIsURL bool   // that is the request's path, perhaps with its query
	CutQuery bool   // it is the path alone
	Notes    []string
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
	c.Named = true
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

// readText returns a whole file, with every line ending in LF.
func readText(path string, stdin io.Reader) (string, error) {
	file, err := open(path, stdin)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(decode(file), maxFile+1))
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw[:min(len(raw), maxFile)]))
	switch {
	case err != nil:
		return "", describe(path, err)
	case len(raw) > maxFile:
		return "", fmt.Errorf("%s is larger than the limit of 64 MiB for a node list or a config; is this the right file?", path)
	case strings.Contains(content, "\x00"):
		return "", fmt.Errorf("%s is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text", path)
	}
	return content, eachLine(path, content, func(at place, line string) error {
		if len(line) > maxLine {
			return tooLong(at)
		}
		return nil
	})
}

// eachLine visits the lines of a text, without their endings.
func eachLine(path, content string, visit func(place, string) error) error {
	at := place{path: path}
	for line := range strings.Lines(content) {
		at.line++
		if err := visit(at, strings.TrimSuffix(line, "\n")); err != nil {
			return err
		}
	}
	return nil
}

// refuse names a setting that changes placement in a way that no model follows.
func (p place) refuse(setting, why string) error {
	return p.errorf("%s is not modelled: %s", text.Quote(setting), why)
}

// whole reads a number of a config.
func (p place) whole(what, field string, low, high int) (int, error) {
	n, err := strconv.Atoi(field)
	if err != nil || n < low || n > high {
		return 0, p.errorf("%s %s is not a whole number from %d to the limit of %d", what, text.Quote(field), low, high)
	}
	return n, nil
}
