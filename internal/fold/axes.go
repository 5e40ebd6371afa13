package fold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/axisfolder"
)

// Tasks describes tasks of one stage in a few words: "seed=1..3", or "12 tasks,
// hidden=10,25 seed=1..6" where that is not plain. It gives "" for a stage with no axes.
func Tasks(ids []string) string {
	var names []string
	values, seen := map[string][]string{}, map[string]bool{}
	for _, id := range ids {
		for folder := range strings.SplitSeq(id, "/") {
			if name, value, ok := axisfolder.Parse(folder); ok && !seen[folder] {
				if values[name] == nil {
					names = append(names, name)
				}
				seen[folder], values[name] = true, append(values[name], value)
			}
		}
	}
	parts, combinations := make([]string, len(names)), 1
	for i, name := range names {
		parts[i], combinations = name+"="+Values(values[name]), min(combinations*len(values[name]), len(ids)+1)
	}
	switch text := strings.Join(parts, " "); {
	case len(names) < 2 || len(ids) == 1:
		return text
	case combinations == len(ids):
		return fmt.Sprintf("%d tasks, %s", len(ids), text)
	default:
		return fmt.Sprintf("%d tasks among %s", len(ids), text)
	}
}

// Values lists the values of an axis, and counts them if that is still long.
func Values(values []string) string {
	const mostParts = 5
	parts := Ranges(values, 3)
	if len(parts) > mostParts {
		return fmt.Sprintf("%s,… (%d values)", strings.Join(parts[:mostParts-2], ","), len(values))
	}
	return strings.Join(parts, ",")
}

// Ranges writes each run of at least so many whole numbers as a range.
func Ranges(values []string, shortest int) (parts []string) {
	for len(values) > 0 {
		n := 1
		if first, err := strconv.Atoi(values[0]); err == nil && strconv.Itoa(first) == values[0] {
			for n < len(values) && values[n] == strconv.Itoa(first+n) {
				n++
			}
		}
		if n < shortest {
			parts, values = append(parts, values[0]), values[1:]
		} else {
			parts, values = append(parts, values[0]+".."+values[n-1]), values[n:]
		}
	}
	return parts
}

// Path puts * for the values of axes in a file's path, so train/seed=1/curve.csv gives
// train/seed=*/curve.csv. If axes are named, the others keep their values.
func Path(file string, axes ...string) (general string, values []string) {
	parts := strings.Split(file, "/")
	for i, folder := range parts[:len(parts)-1] {
		if axis, value, ok := axisfolder.Parse(folder); ok && (axes == nil || slices.Contains(axes, axis)) {
			parts[i], values = axis+"=*", append(values, value)
		}
	}
	return strings.Join(parts, "/"), values
}

// AnyTask is Path for all axes.
func AnyTask(file string) string {
	general, _ := Path(file)
	return general
}
