package bucket

import "testing"

func jumpAsPublished(h uint64, n int) (bucket int) {
	for candidate := int64(0); candidate < int64(n); {
		bucket, h = int(candidate), h*2862933555777941757+1
		candidate = int64(float64(bucket+1) * ((1 << 31) / float64(h>>33+1)))
	}
	return bucket
}

func TestJumpInFixedPointIsThePapers(t *testing.T) {
	for i := range 1_000_000 {
		h, n := Word(1, i), 1+int(Draw(2, i, 1<<(i%31)))
		if got, want := Jump(h, n), jumpAsPublished(h, n); got != want {
			t.Fatalf("hash %d among %d: bucket %d, want %d", h, n, got, want)
		}
	}
}
