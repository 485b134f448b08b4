// Package ringlab is the root of a suite that compares the ways to map keys to nodes. It exports nothing: the
// contract is in package strategies, the list of them in strategies/catalog, and the command in cmd/ringlab.
package ringlab
