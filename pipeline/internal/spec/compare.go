package spec

import (
	"fmt"
	"path"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/yamlfile"
)

// Tolerance declares how far the numbers in an output may be from the lock's.
type Tolerance struct {
	Relative float64 `json:"rtol" min:"0" help:"the allowed difference, as a share of the recorded number"`
	Absolute float64 `json:"atol" min:"0" help:"the allowed difference, added to that of rtol"`
}

// Compare is how the outputs that match a pattern may differ without being drift.
type Compare struct {
	Pattern string
	// Exists allows any contents.
	Exists bool
	Tolerance
}

// String says how much is known of an output that only this rule lets pass.
func (l *Compare) String() string {
	switch {
	case l.Exists:
		return "other bytes; compare asks only that it exists"
	case l.Absolute == 0:
		return fmt.Sprintf("within rtol %g", l.Relative)
	case l.Relative == 0:
		return fmt.Sprintf("within atol %g", l.Absolute)
	}
	return fmt.Sprintf("within rtol %g and atol %g", l.Relative, l.Absolute)
}

func readCompares(node *yamlfile.Node) ([]Compare, error) {
	const example = `compare: {"*.csv": {rtol: 1e-6}, "*.pdf": exists}`
	declared, err := entries(node, "compare", example)
	compares := make([]Compare, len(declared))
	for i, d := range declared {
		compares[i] = Compare{Pattern: path.Clean(d.Key.Text), Exists: strings.EqualFold(d.Value.Text, "exists")}
		if compares[i].Exists {
			continue
		}
		if len(d.Value.Entries) == 0 {
			return nil, d.Value.Errorf("%s needs a tolerance, or the word exists", d.Key.Text).Hintf("write, for instance, %s", example)
		}
		if err := yamlfile.Decode(d.Value, &compares[i].Tolerance); err != nil {
			return nil, err
		}
	}
	return compares, err
}

// Compare returns the rule for an output, or nil. A pattern with no slash matches
// at any depth; where several match, the longest holds.
func (s *Stage) Compare(output string) *Compare {
	var best *Compare
	for i, l := range s.compares {
		matches := glob.Covers(l.Pattern, output) || !strings.Contains(l.Pattern, "/") && glob.Covers(l.Pattern, path.Base(output))
		if matches && (best == nil || len(l.Pattern) > len(best.Pattern) || len(l.Pattern) == len(best.Pattern) && l.Pattern < best.Pattern) {
			best = &s.compares[i]
		}
	}
	return best
}
