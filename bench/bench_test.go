package bench

import "testing"

func BenchmarkLookup(b *testing.B)   { wholeCatalog().lookup(b) }
func BenchmarkParallel(b *testing.B) { wholeCatalog().parallel(b) }
func BenchmarkBuild(b *testing.B)    { wholeCatalog().build(b) }
func BenchmarkUpdate(b *testing.B)   { wholeCatalog().update(b) }
func BenchmarkVNodes(b *testing.B)   { wholeCatalog().vnodes(b) }
