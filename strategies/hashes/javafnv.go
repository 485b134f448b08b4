package hashes

import (
	"unicode/utf16"
	"unicode/utf8"
)

// javaFNV is the hash that Java tutorials call FNV1_32_HASH: FNV-1a over UTF-16 code units, a shift-and-add mixer
// in signed arithmetic, and the absolute value. A byte that is not UTF-8 counts as U+FFFD.
func javaFNV(b []byte) uint64 {
	const prime = 16777619
	h := int32(-2128831035) // 2166136261
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		b = b[size:]
		if r > 0xffff {
			var high rune
			high, r = utf16.EncodeRune(r)
			h = (h ^ high) * prime
		}
		h = (h ^ r) * prime
	}
	h += h << 13
	h ^= h >> 7
	h += h << 3
	h ^= h >> 17
	h += h << 5
	// Java's abs leaves -2^31 as it is: the lowest value of all, which the mask keeps by making it 0.
	return uint64(max(h, -h)) & (1<<31 - 1)
}
