package fold

import (
	"cmp"
	"slices"
)

// Group puts together the items that have the same key. The groups, and the items
// in each, keep the order in which they first came.
func Group[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Heaviest returns the positions of the n greatest weights, in order of position.
// Of equal weights, the earlier wins. It sorts only those n, since there may be millions.
func Heaviest(weights []float64, n int) (positions []int) {
	heavierFirst := func(a, b int) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), a-b) }
	for i := range weights {
		if at, _ := slices.BinarySearchFunc(positions, i, heavierFirst); at < n {
			positions = slices.Insert(positions[:min(len(positions), n-1)], at, i)
		}
	}
	slices.Sort(positions)
	return positions
}
