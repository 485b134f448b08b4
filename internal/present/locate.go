package present

import (
	"strconv"

	"github.com/ringlab-suite/ringlab/internal/measure"
	"github.com/ringlab-suite/ringlab/internal/report"
	"github.com/ringlab-suite/ringlab/strategies"
)

type located struct {
	report.Key
	Node   *string  `json:"node"`
	Copies []string `json:"copies"`
	raw    []byte
}

// Locate streams where each key goes. Past one copy, the placement must be a strategies.Copier. The function keys
// visits the keys, and returns any notes on them.
func (o Output) Locate(s strategies.Strategy, p strategies.Placement, copies int, keys func(visit func([]byte) error) ([]string, error)) error {
	copies = min(copies, len(p.Nodes()))
	columns := []string{"key", "node"}
	for i := 2; i <= copies; i++ {
		columns = append(columns, "copy_"+strconv.Itoa(i))
	}
	head := struct {
		Strategy string `json:"strategy"`
	}{s.String()}
	stream, err := report.NewStream(o.Stdout, o.Format, head, "placements", columns, func(l located) []report.Cell {
		cells := make([]report.Cell, len(columns))
		cells[0], cells[1] = report.Text(string(l.raw)), ownerCell(l.Node)
		for i := 1; i < len(l.Copies); i++ {
			cells[i+1] = report.Text(l.Copies[i])
		}
		return cells
	})
	if err != nil {
		return err
	}
	var nodes []int
	notes, err := keys(func(key []byte) error {
		l := located{report.NewKey(key), owner(p, p.Locate(key)), []string{}, key}
		if copies > 1 {
			nodes = p.(strategies.Copier).AppendCopies(nodes[:0], key, copies)
			for _, node := range nodes {
				l.Copies = append(l.Copies, p.Nodes()[node].Name)
			}
		} else if l.Node != nil {
			l.Copies = append(l.Copies, *l.Node)
		}
		return stream.Add(l)
	})
	if err == nil {
		err = stream.Close()
	}
	if err == nil {
		o.with(notes...).with(measure.Caveats(p)...).warn()
	}
	return err
}
