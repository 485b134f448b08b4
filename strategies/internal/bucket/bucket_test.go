package bucket_test

import (
	"strconv"
	"testing"

	"github.com/ringlab-suite/ringlab/internal/fixture"
	"github.com/ringlab-suite/ringlab/strategies/internal/bucket"
)

func TestRecordedVectors(t *testing.T) {
	for system, f := range map[string]func(uint64, int) int{"jump": bucket.Jump, "jumpback": bucket.JumpBack} {
		fixture.Recordings(t, system, func(t *testing.T, r fixture.Recording) {
			for _, row := range r.Buckets {
				h, n := fixture.Must(strconv.ParseUint(row[0].String(), 10, 64)), fixture.Must(row[1].Int64())
				if got := f(h, int(n)); strconv.Itoa(got) != row[2].String() {
					t.Fatalf("hash %d among %d: bucket %d, want %s", h, n, got, row[2])
				}
			}
		})
	}
}
