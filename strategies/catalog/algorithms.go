package catalog

import (
	"github.com/ringlab-suite/ringlab/strategies/modn"
	"github.com/ringlab-suite/ringlab/strategies/ring"
)

func algorithms() []Entry {
	return []Entry{
		{modn.New(), "hash mod N: fastest and even, but a change moves nearly every key"},
		{ring.New(), "consistent-hash ring with virtual nodes"},
	}
}
