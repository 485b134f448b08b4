package maglev

import (
	"slices"
	"strings"
	"testing"
)

func TestThePapersTable(t *testing.T) {
	players := []player{{0, 3, 4, 1, 0}, {1, 0, 2, 1, 0}, {2, 3, 1, 1, 0}}
	if got := fill(slices.Clone(players), 7); !slices.Equal(got, []int32{1, 0, 1, 0, 2, 2, 0}) {
		t.Errorf("three nodes: %v", got)
	}
	if got := fill(slices.Delete(players, 1, 2), 7); !slices.Equal(got, []int32{0, 0, 0, 0, 2, 2, 2}) {
		t.Errorf("without node 1: %v", got)
	}
}

func TestEnvoysWeightedCounts(t *testing.T) {
	var counts [2]int
	for _, owner := range fill([]player{{0, 5, 77, 1, 0}, {1, 9, 1234, 2, 0}}, 65537) {
		counts[owner]++
	}
	if counts != [2]int{21846, 43691} {
		t.Errorf("weights 1 and 2 get %v", counts)
	}
}

func TestTableMustBePrime(t *testing.T) {
	if _, err := New().With("table", "65536"); err == nil || !strings.Contains(err.Error(), "next prime is 65537") {
		t.Errorf("error: %v", err)
	}
}
