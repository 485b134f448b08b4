package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
)

// Verify returns the first difference, beyond rounding, between fresh CSV data and an experiment's stored file.
func (f *Folder) Verify(experiment, file string, fresh []byte) error {
	path := filepath.Join(f.dir, experiment, file)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	stored, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	want, err := csv.NewReader(bytes.NewReader(fresh)).ReadAll()
	if err != nil {
		return err
	}
	if len(stored) != len(want) || len(stored[0]) != len(want[0]) {
		return fmt.Errorf("%s does not have the %d rows and %d columns of a fresh run", path, len(want), len(want[0]))
	}
	for row := range want {
		for column, field := range want[row] {
			if !sameButForRounding(stored[row][column], field) {
				return fmt.Errorf("%s:%d: %s is %q, and a fresh run gives %q", path, row+1, want[0][column], stored[row][column], field)
			}
		}
	}
	return nil
}

// sameButForRounding allows for processors that fuse a multiplication with an addition, or round a logarithm
// otherwise, and for the sums that carry those last bits along.
func sameButForRounding(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX != nil || errY != nil || x == math.Trunc(x) && y == math.Trunc(y) {
		return a == b || errX == nil && errY == nil && x == y
	}
	return math.Abs(x-y) <= 1e-10+1e-6*math.Abs(y)
}
