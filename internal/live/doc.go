// Package live holds the tests that start the real nginx, HAProxy, twemproxy and Redis on loopback, give ringlab the
// same config, and require every key to land where ringlab said:
//
//	go test -tags live ./internal/live
//
// A missing program fails them.
package live
