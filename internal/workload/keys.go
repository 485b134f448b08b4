package workload

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"
)

// randomText fills a buffer with random printable bytes, eight at a time. It may write up to 7 bytes past its length.
func randomText(source *rand.PCG, key []byte) {
	const sixBits, zeros = 0x3f3f3f3f3f3f3f3f, 0x3030303030303030
	for i := 0; i < len(key); i += 8 {
		binary.LittleEndian.PutUint64(key[i:i+8], source.Uint64()&sixBits+zeros)
	}
}

// Sample yields n random keys of 16 bytes, each with a load of 1. Even a weak hash spreads them evenly. A key is
// valid until the next.
func Sample(seed uint64, n int) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) {
		source, key := rand.NewPCG(seed, 1), make([]byte, 16)
		for range n {
			if randomText(source, key); !yield(key, 1) {
				return
			}
		}
	}
}

// Keys returns n random keys of one length, side by side in memory.
func Keys(seed uint64, n, length int) [][]byte {
	text := make([]byte, n*length, n*length+8)
	randomText(rand.NewPCG(seed, 2), text)
	keys := make([][]byte, n)
	for i := range keys {
		keys[i] = text[i*length : (i+1)*length : (i+1)*length]
	}
	return keys
}

// Each yields keys with a load of 1.
func Each(keys [][]byte) iter.Seq2[[]byte, float64] {
	return func(yield func([]byte, float64) bool) {
		for _, key := range keys {
			if !yield(key, 1) {
				return
			}
		}
	}
}

// A Shape is a form that real keys take.
type Shape string

// The shapes.
const (
	SequentialIDs Shape = "sequential ids" // user:48213, user:48214
	UUIDs         Shape = "UUIDs"
	URLPaths      Shape = "URL paths" // /api/v1/orders/48213/details
)

// Shapes returns every shape.
func Shapes() []Shape { return []Shape{SequentialIDs, UUIDs, URLPaths} }

// Keys returns n distinct keys of the shape.
func (shape Shape) Keys(seed uint64, n int) [][]byte {
	random := Random(seed)
	first := random.IntN(10_000_000)
	sections, pages := []string{"users", "orders", "items", "carts"}, []string{"", "/details", "/history", "/image.jpg"}
	keys := make([][]byte, n)
	for i := range keys {
		switch shape {
		case SequentialIDs:
			keys[i] = strconv.AppendInt([]byte("user:"), int64(first+i), 10)
		case UUIDs:
			a, b := random.Uint64(), random.Uint64()
			keys[i] = fmt.Appendf(nil, "%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>50|0x8000, b&(1<<48-1))
		case URLPaths:
			keys[i] = fmt.Appendf(nil, "/api/v1/%s/%d%s", sections[i%4], first+i/16, pages[i/4%4])
		}
	}
	return keys
}
