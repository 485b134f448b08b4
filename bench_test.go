package ringlab

import (
	"testing"

	"github.com/ringlab-suite/ringlab/bench"
)

// BenchmarkSuite makes `go test -bench ./bench` work as typed. Go reads that as the pattern "." and then "bench", and
// runs this package.
func BenchmarkSuite(b *testing.B) {
	b.Run("bench", func(b *testing.B) { bench.Run(b) })
}
