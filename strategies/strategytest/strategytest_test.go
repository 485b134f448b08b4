package strategytest_test

import (
	"strings"
	"testing"

	"github.com/ringlab-suite/ringlab/strategies"
	"github.com/ringlab-suite/ringlab/strategies/modn"
	"github.com/ringlab-suite/ringlab/strategies/ring"
	"github.com/ringlab-suite/ringlab/strategies/strategytest"
)

// A boaster is a real strategy with promises of our choosing.
type boaster struct {
	strategies.Strategy
	traits strategies.Traits
}

func (b boaster) Traits() strategies.Traits { return b.traits }

func TestFalsePromisesAreCaught(t *testing.T) {
	fewVnodes, err := ring.New().With("vnodes", "2")
	if err != nil {
		t.Fatal(err)
	}
	for want, b := range map[string]boaster{
		"promises Minimal":       {modn.New(), strategies.Traits{Minimal: true}},
		"promises RemoveAny":     {modn.New(), strategies.Traits{RemoveAny: true}},
		"promises OrderFree":     {modn.New(), strategies.Traits{OrderFree: true}},
		"cannot honour":          {modn.New(), strategies.Traits{Weights: true}},
		"must be a Copier":       {modn.New(), strategies.Traits{Copies: true}},
		"errors.ErrUnsupported":  {ring.New(), strategies.Traits{Copies: true}},
		"where its share is wor": {fewVnodes, strategies.Traits{Copies: true, Weights: true, Even: true}},
	} {
		if err := strategytest.Check(b); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want %q", b.traits, err, want)
		}
	}
}
