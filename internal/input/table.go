package input

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ringlab-suite/ringlab/internal/text"
)

// maxTitleLines is how far down a table's header may be.
const maxTitleLines = 50

// A table is CSV or TSV with a header, read a row at a time.
type table struct {
	place   // of the last row
	header  []string
	padded  bool // the header has spaces round its names, so the rows' are not meant either
	reader  *csv.Reader
	budget  *budgetReader
	skipped int // lines down to the header
}

// splitHeader returns the fields of a line and their separator, if one of them is the wanted column.
func splitHeader(line, wanted string) (fields []string, separator rune) {
	for _, separator := range ",;\t|" {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.TrimLeadingSpace = separator, false
		r.LazyQuotes = true
		fields, _ := r.Read()
		if slices.ContainsFunc(fields, func(f string) bool { return columnName(f) == columnName(wanted) }) {
			return fields, separator
		}
	}
	return nil, 0
}

func columnName(field string) string { return strings.ToLower(strings.Trim(field, " \t\u00a0\"")) }

// openTable finds the header that has the wanted column, below any title. It returns nil if there is none.
func openTable(path string, r *bufio.Reader, wanted string) (*table, error) {
	for at := (place{path, 1}); at.line <= maxTitleLines; at.line++ {
		line, err := readLine(r, at)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		fields, separator := splitHeader(string(line), wanted)
		if fields == nil || strings.HasPrefix(fields[0], "# ") {
			continue
		}
		t := &table{place: at, skipped: at.line, budget: &budgetReader{r: r}}
		for _, field := range fields {
			name := columnName(field)
			if name != "" && slices.Contains(t.header, name) {
				return nil, at.errorf("the header has two columns named %s; rename one", text.Quote(name))
			}
			t.header, t.padded = append(t.header, name), t.padded || field != strings.TrimSpace(field)
		}
		t.reader = csv.NewReader(t.budget)
		t.reader.Comma, t.reader.FieldsPerRecord, t.reader.ReuseRecord = separator, -1, true
		t.reader.TrimLeadingSpace = t.padded && separator != '\t'
		return t, nil
	}
	return nil, nil
}

// column returns the index of a column, or -1.
func (t *table) column(name string) int { return slices.Index(t.header, columnName(name)) }

// others returns the named columns that are not among the used.
func (t *table) others(used ...int) []string {
	var names []string
	for i, name := range t.header {
		if name != "" && !slices.Contains(used, i) {
			names = append(names, text.Quote(name))
		}
	}
	return names
}

func blank(field string) bool { return strings.TrimSpace(field) == "" }

// next returns the next row that is not blank, at least as wide as the header, or io.EOF.
func (t *table) next() ([]string, error) {
	for {
		t.budget.left = maxLine + 8192 // the CSV reader reads a little ahead
		row, err := t.reader.Read()
		if parse, ok := errors.AsType[*csv.ParseError](err); ok && t.budget.left > 0 {
			return nil, place{t.path, t.skipped + parse.StartLine}.errorf("%v; put the field in quotes and double the quotes inside it", parse.Err)
		}
		switch {
		case t.budget.left <= 0:
			return nil, tooLong(place{t.path, t.line + 1})
		case errors.Is(err, io.EOF):
			return nil, err
		case err != nil:
			return nil, describe(t.path, err)
		}
		line, _ := t.reader.FieldPos(0)
		t.line = t.skipped + line
		filled := func(field string) bool { return !blank(field) }
		if len(row) > len(t.header) && slices.ContainsFunc(row[len(t.header):], filled) {
			return nil, t.errorf("%d fields, but the header has %d; quote a field that holds %q", len(row), len(t.header), t.reader.Comma)
		}
		if slices.EqualFunc(row, t.header, func(field, name string) bool { return strings.EqualFold(strings.TrimSpace(field), name) }) {
			if len(t.header) > 1 {
				continue // the header again, from files joined end to end
			}
		}
		if slices.ContainsFunc(row, filled) {
			return append(row, make([]string, max(0, len(t.header)-len(row)))...), nil
		}
	}
}

// A budgetReader fails once it has given its budget, which bounds the memory of one row.
type budgetReader struct {
	r    io.Reader
	left int
}

func (b *budgetReader) Read(p []byte) (int, error) {
	if b.left <= 0 {
		return 0, io.ErrShortBuffer
	}
	n, err := b.r.Read(p)
	b.left -= n
	return n, err
}

var (
	decimal = regexp.MustCompile(`^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$`)
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// parseNumber reads a decimal point or a decimal comma. It refuses 1,000, which may be one or a thousand, and likewise
// 1.000 unless the point is known to be decimal.
func parseNumber(field string, pointIsDecimal bool) (float64, error) {
	field = strings.TrimSpace(field)
	if n, err := strconv.ParseUint(field, 10, 63); err == nil {
		return float64(n), nil
	}
	if grouped.MatchString(field) && (!pointIsDecimal || strings.Contains(field, ",")) {
		whole, fraction := field[:len(field)-4], field[len(field)-3:]
		return 0, fmt.Errorf("%s is ambiguous; write %s%s for thousands or %[2]s.%[3]s0 for a decimal", field, whole, fraction)
	}
	v, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	if err != nil || !decimal.MatchString(field) {
		return 0, fmt.Errorf("%s is not a number; write it as 2 or 0.5, with no unit or thousands separator", text.Quote(field))
	}
	return v, nil
}

// isTotal reports whether a row's name is the label of a spreadsheet's sum.
func isTotal(name string) bool {
	return slices.ContainsFunc([]string{"Total", "TOTAL", "Totals", "Grand Total", "Sum"}, func(label string) bool { return name == label })
}
