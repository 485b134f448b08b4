// Package hashes names the hash functions that a spec can choose. None of them allocates.
package hashes

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/spaolacci/murmur3"
	"github.com/zeebo/xxh3"
)

// A Hash is a named function from bytes to numbers below 2^Bits.
type Hash struct {
	Name string
	Bits int
	Sum  func([]byte) uint64
}

// Default returns xxhash: XXH64 with seed 0.
func Default() Hash { return Hash{"xxhash", 64, xxhash.Sum64} }

// All returns every hash, the default first.
func All() []Hash {
	return []Hash{
		Default(),
		{"xxh3", 64, xxh3.Hash},
		{"murmur3", 64, murmur3.Sum64},
		{"fnv1a32", 32, fnv1a32},
		{"fnv1a64", 64, fnv1a64},
		{"crc32", 32, func(b []byte) uint64 { return uint64(crc32.ChecksumIEEE(b)) }},
		{"md5", 32, md5First4},
		{"sha256", 64, sha256First8},
		{"java-fnv", 31, javaFNV},
	}
}

// ByName returns the hash of that name.
func ByName(name string) (Hash, error) {
	var names []string
	for _, h := range All() {
		if h.Name == name {
			return h, nil
		}
		names = append(names, h.Name)
	}
	return Hash{}, fmt.Errorf("unknown hash %q; choose one of %s", name, strings.Join(names, ", "))
}

func fnv1a32(b []byte) uint64 {
	h := fnv.New32a()
	_, _ = h.Write(b)
	return uint64(h.Sum32())
}

func fnv1a64(b []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(b)
	return h.Sum64()
}

func md5First4(b []byte) uint64 {
	sum := md5.Sum(b)
	return uint64(binary.BigEndian.Uint32(sum[:]))
}

func sha256First8(b []byte) uint64 {
	sum := sha256.Sum256(b)
	return binary.BigEndian.Uint64(sum[:])
}
