package fold

import (
	"slices"
	"testing"
)

func TestGroupKeepsTheOrderOfFirstAppearance(t *testing.T) {
	got := Group([]string{"b1", "a1", "b2", "c1", "a2"}, func(s string) byte { return s[0] })
	if want := [][]string{{"b1", "b2"}, {"a1", "a2"}, {"c1"}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHeaviestPrefersTheEarlierOfEqualWeights(t *testing.T) {
	for n, want := range [][]int{{}, {3}, {1, 3}, {1, 2, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}} {
		if got := Heaviest([]float64{1, 2, 2, 5}, n); !slices.Equal(got, want) {
			t.Errorf("the heaviest %d are %v, want %v", n, got, want)
		}
	}
}
