package input

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

var (
	twemproxyHashes  = strings.Fields("fnv1a_64 fnv1_64 fnv1a_32 fnv1_32 md5 murmur crc32 crc32a")
	twemproxyNeutral = strings.Fields(`listen timeout backlog client_connections redis tcpkeepalive reuseport redis_auth redis_db
		preconnect server_connections server_retry_timeout server_failure_limit`)
	quotedInError   = regexp.MustCompile("['\"`].*['\"`]")
	twemproxyServer = regexp.MustCompile(`^(\S+):(\d+)(?: (\S+))?$`)
)

func readTwemproxy(path, content string) (pools []pool, err error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(content), &document); err != nil {
		// What the parser quotes may be a password.
		return nil, fmt.Errorf("%s: %s", path, quotedInError.ReplaceAllString(err.Error(), "…"))
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, nil
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		pools = append(pools, pool{pair[0].Value, func() (Cluster, error) { return readTwemproxyPool(path, pair[1]) }})
	}
	return pools, nil
}

func readTwemproxyPool(path string, settings *yaml.Node) (c Cluster, err error) {
	if settings.Kind != yaml.MappingNode {
		return c, place{path, settings.Line}.errorf("a pool is a name with its settings indented below it")
	}
	hash, tag, eject, named := "fnv1a_64", "", false, false
	var seen []string
	for pair := range slices.Chunk(settings.Content, 2) {
		at, name, value := place{path, pair[0].Line}, pair[0].Value, pair[1].Value
		switch {
		case slices.Contains(seen, name):
			err = at.errorf("%s is set twice; keep one", name)
		case slices.Contains(twemproxyNeutral, name):
		case pair[1].Kind == yaml.AliasNode:
			err = at.errorf("twemproxy does not read YAML aliases; write the value out")
		case name == "servers":
			c.Nodes, named, err = twemproxyServers(path, pair[1])
		case name == "hash" && slices.Contains(twemproxyHashes, value):
			hash = value
		case name == "hash":
			err = at.refuse("hash: "+value, "only "+text.List(twemproxyHashes, 10)+" are")
		case name == "distribution" && value == "random":
			err = at.errorf("the pool does not hash: it uses distribution: random")
		case name == "distribution":
			if value != "ketama" {
				err = at.refuse("distribution: "+value, "only ketama is")
			}
		case name == "hash_tag":
			if tag = value; len(tag) != 2 {
				err = at.errorf(`hash_tag is two characters in quotes, such as "{}"`)
			}
		case name == "auto_eject_hosts":
			if eject = value == "true"; !eject && value != "false" {
				err = at.errorf("auto_eject_hosts is true or false")
			}
		default:
			err = at.refuse(strings.SplitN(name, ":", 2)[0], "twemproxy 0.5.0 has no such setting")
		}
		if seen = append(seen, name); err != nil {
			return c, err
		}
	}
	c.Spec = fmt.Sprintf("twemproxy:hash=%s,hash-tag=%s,auto-eject=%t,named=%t", hash, url.PathEscape(tag), eject, named)
	return c, nil
}

// twemproxyServers also reports whether the names must be hashed as they stand. That is so only if an explicit one
// ends in the default port; a server without a name on that port then goes by its label, the host alone.
func twemproxyServers(path string, list *yaml.Node) (nodes []strategies.Node, named bool, err error) {
	const defaultPort = ":11211"
	named = slices.ContainsFunc(list.Content, func(item *yaml.Node) bool {
		return strings.Contains(item.Value, " ") && strings.HasSuffix(item.Value, defaultPort)
	})
	var set nodeSet
	for _, item := range list.Content {
		at, fields := place{path, item.Line}, twemproxyServer.FindStringSubmatch(item.Value)
		if fields == nil || strings.Contains(fields[1], "@") || !hasPort(fields[1]) && fields[1][0] != '/' {
			return nil, false, at.errorf("a server is host:port:weight, and perhaps one space and a name")
		}
		weight, err := at.whole("weight", fields[2], 1, math.MaxInt32)
		if err != nil {
			return nil, false, err
		}
		n := strategies.Node{Name: fields[3], Weight: float64(weight)}
		switch {
		case n.Name != "":
		case fields[1][0] == '/':
			return nil, false, at.refuse("a socket without a name", "give the server a name")
		case named:
			n.Name = strings.TrimSuffix(fields[1], defaultPort)
		default:
			n.Name = fields[1]
		}
		if err := set.add(at, n); err != nil {
			return nil, false, err
		}
	}
	return set.nodes, named, nil
}

func hasPort(address string) bool {
	colon := strings.LastIndex(address, ":")
	_, err := strconv.ParseUint(address[colon+1:], 10, 16)
	return colon > 0 && err == nil
}
