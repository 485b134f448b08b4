package deployed

import (
	"crypto/md5"
	"encoding/binary"
	"hash/crc32"

	"github.com/ringlab-suite/ringlab/strategies/hashes"
	"github.com/ringlab-suite/ringlab/strategies/internal/circle"
)

// crc returns the hash that package hashes calls crc32. Under one name, the spaces of two strategies compare.
func crc() hashes.Hash {
	return hashes.Hash{Name: "crc32", Bits: 32, Sum: func(key []byte) uint64 { return uint64(crc32.ChecksumIEEE(key)) }}
}

// crcHigh returns bits 16 to 30 of the CRC-32, as the Perl memcached client does.
func crcHigh() hashes.Hash {
	return hashes.Hash{Name: "crc32 bits 16-30", Bits: 15, Sum: func(key []byte) uint64 { return uint64(crc32.ChecksumIEEE(key) >> 16 & 0x7fff) }}
}

// md5Low returns the first little-endian word of the MD5.
func md5Low() hashes.Hash {
	return hashes.Hash{Name: "md5 little-endian", Bits: 32, Sum: func(key []byte) uint64 {
		sum := md5.Sum(key)
		return uint64(binary.LittleEndian.Uint32(sum[:]))
	}}
}

// addDigest adds the four little-endian words of a label's MD5 as points.
func addDigest(points *circle.Points, label []byte, owner int) {
	sum := md5.Sum(label)
	for at := 0; at < len(sum); at += 4 {
		points.Add(uint64(binary.LittleEndian.Uint32(sum[at:])), owner)
	}
}

// murmur2 is the 32-bit MurmurHash2, little-endian.
func murmur2(key []byte, seed uint32) uint32 {
	const m = 0x5bd1e995
	h := seed ^ uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		k := binary.LittleEndian.Uint32(key) * m
		h = h*m ^ (k^k>>24)*m
	}
	if len(key) > 0 {
		for i, b := range key {
			h ^= uint32(b) << (8 * i)
		}
		h *= m
	}
	h = (h ^ h>>13) * m
	return h ^ h>>15
}
