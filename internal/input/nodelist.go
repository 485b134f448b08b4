package input

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ringlab-suite/ringlab/internal/text"
	"github.com/ringlab-suite/ringlab/strategies"
)

// A nodeSet gathers the nodes of a file, and refuses what no strategy would take.
type nodeSet struct {
	nodes []strategies.Node
	seen  map[string]place
}

func (s *nodeSet) add(at place, n strategies.Node) error {
	first, repeated := s.seen[n.Name]
	switch {
	case n.Name == "":
		return at.errorf("the node has no name; give it one or delete the row")
	case !utf8.ValidString(n.Name + n.Zone):
		return at.errorf("%s is not UTF-8, and a name is hashed as written; save the file as UTF-8", text.Quote(n.Name+" "+n.Zone))
	case repeated:
		return at.errorf("duplicate node %s, first on line %d; list each node once, and use a weight to give it more", text.Quote(n.Name), first.line)
	case len(s.nodes) == strategies.MaxNodes:
		return at.errorf("more nodes than the limit of %s", text.Count(strategies.MaxNodes))
	case s.seen == nil:
		s.seen = map[string]place{}
	}
	s.nodes, s.seen[n.Name] = append(s.nodes, n), at
	return nil
}

// ParseWeight reads a weight as a person types it.
func ParseWeight(field string) (float64, error) { return parseWeight(field, true) }

func parseWeight(field string, pointIsDecimal bool) (float64, error) {
	w, err := parseNumber(field, pointIsDecimal)
	switch {
	case err != nil:
		return 0, fmt.Errorf("weight %w", err)
	case w <= 0:
		return 0, fmt.Errorf("weight %s is not above zero; give a positive number, or leave the node out", field)
	case w < strategies.MinWeight || w > strategies.MaxWeight:
		return 0, fmt.Errorf("weight %s is outside the limits of %g to %g; scale the weights", field, strategies.MinWeight, strategies.MaxWeight)
	}
	return w, nil
}

func (s *nodeSet) addFields(at place, name, weight, zone string, pointIsDecimal bool) error {
	n := strategies.Node{Name: strings.TrimSpace(name), Weight: 1, Zone: strings.TrimSpace(zone)}
	if strings.HasPrefix(n.Name, "```") {
		return at.errorf("this is a Markdown fence, not a node; delete the line")
	}
	if isTotal(n.Name) {
		return at.errorf("%s looks like a sum, not a node; delete the row", text.Quote(n.Name))
	}
	if !blank(weight) {
		var err error
		if n.Weight, err = parseWeight(weight, pointIsDecimal); err != nil {
			return at.errorf("%v", err)
		}
	}
	return s.add(at, n)
}

func isTableName(path string) bool {
	return slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(path)))
}

// readNodeList reads a table with a header, or else lines of name [weight [zone]].
func readNodeList(path, content string) (Cluster, error) {
	t, err := openTable(path, newLineReader(strings.NewReader(content)), "name")
	switch {
	case err != nil:
		return Cluster{}, err
	case t != nil && (len(t.header) > 1 || isTableName(path)):
		return readNodeTable(t)
	case isTableName(path) && !blank(content):
		return Cluster{}, fmt.Errorf("%s: no header with a column \"name\"; start the table with name,weight,zone", path)
	}
	return readNodeLines(path, content)
}

func readNodeTable(t *table) (Cluster, error) {
	var set nodeSet
	name, weight, zone := t.column("name"), t.column("weight"), t.column("zone")
	for {
		row, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Cluster{}, err
		}
		field := func(column int) string {
			if column < 0 {
				return ""
			}
			return row[column]
		}
		if strings.HasPrefix(row[0], "#") {
			continue
		}
		if len(t.header) > 1 && name == 0 && blank(strings.Join(row[1:], "")) && strings.ContainsAny(strings.TrimSpace(row[0]), " \t,;") {
			return Cluster{}, t.errorf("%s fills one column only; separate its fields with %q as the header does, or start a note with #",
				text.Quote(row[0]), t.reader.Comma)
		}
		if err := set.addFields(t.place, row[name], field(weight), field(zone), t.reader.Comma != ';'); err != nil {
			return Cluster{}, err
		}
	}
	c := Cluster{Nodes: set.nodes}
	if others := t.others(name, weight, zone); others != nil && weight < 0 {
		c.Notes = []string{fmt.Sprintf("%s has no column \"weight\", so all nodes weigh the same; not read: %s.", t.path, text.List(others, 5))}
	}
	if max(t.column("state"), t.column("status")) >= 0 {
		c.Notes = append(c.Notes, t.path+": states are not read, so every node is taken to be up; mark failed ones with --down.")
	}
	return c, nil
}

var (
	comment     = regexp.MustCompile(`(^|\s)#.*`)
	otherHeader = regexp.MustCompile(`(?i)^\s*(host(name|s)?|nodes|servers):?\s*$`)
)

func readNodeLines(path, content string) (Cluster, error) {
	var set nodeSet
	err := eachLine(path, content, func(at place, line string) error {
		if strings.Contains(line, "#") {
			line = comment.ReplaceAllString(line, "")
		}
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || strings.Trim(line, "- \t") == "": // PowerShell underlines its headers
			return nil
		case set.nodes == nil && otherHeader.MatchString(line):
			return at.errorf("%s looks like a header; call the column name, or start the line with #", text.Quote(line))
		case len(fields) > 1 && !strings.Contains(fields[0], ":") && slices.Contains([]string{"6379", "11211"}, fields[1]):
			return at.errorf("%s looks like a port; write %s:%[1]s, or %[1]s.0 if it is a weight", fields[1], text.Clip(fields[0], 80))
		case len(fields) <= 3 && slices.EqualFunc(fields, []string{"name", "weight", "zone"}[:len(fields)], strings.EqualFold):
			if set.nodes != nil {
				return at.errorf("this looks like a header, but there are lines above it; start those with #")
			}
			return nil
		case strings.ContainsAny(fields[0], `,;"`):
			return at.errorf("%s looks like CSV; add the header name,weight,zone, or write name, weight and zone with spaces between",
				text.Quote(fields[0]))
		case len(fields) > 3:
			return at.errorf("%d words; a line is name [weight [zone]], and a comment starts with #. For a config, give --from", len(fields))
		}
		fields = append(fields, "", "")
		return set.addFields(at, fields[0], fields[1], fields[2], true)
	})
	return Cluster{Nodes: set.nodes}, err
}
