package published

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/internal/yamlfile"
)

// paper is the file of claims.
type paper struct {
	Paper     string   `json:"paper" default:"the paper"`
	Note      string   `json:"note"`
	Tolerance *number  `json:"tolerance"`
	Sources   []source `json:"sources" required:"true"`
}

// source is a table or section of the paper. Its claims take from it what they leave out.
type source struct {
	Source      string                    `json:"source" required:"true"`
	Data        string                    `json:"data"`
	Tolerance   *number                   `json:"tolerance"`
	Values      []yamlfile.At[value]      `json:"values"`
	Conclusions []yamlfile.At[conclusion] `json:"conclusions"`
}

// value is a number of the paper's, and the cell of ours that stands for it.
type value struct {
	Claim     string  `json:"claim" required:"true"`
	Published number  `json:"published" required:"true"`
	Tolerance *number `json:"tolerance"`
	table.CellRef
}

// conclusion is a statement of the paper's, as comparisons that must all hold.
// A name in one is a key of Cells, or else a column of the row that Source selects.
type conclusion struct {
	Claim string `json:"claim" required:"true"`
	table.Source
	Cells map[string]table.CellRef `json:"cells"`
	Holds []comparison             `json:"holds" required:"true"`
}

// readPaper returns the claims, each complete in itself.
func readPaper(in fs.FS, name string) (*paper, error) {
	name = path.Clean(name)
	data, err := fs.ReadFile(in, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Errorf("%s is not a file of your own among this stage's inputs", name).
			Hintf("add it to inputs, or set claims to the file's name")
	}
	if err != nil {
		return nil, err
	}
	root, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	var p paper
	if err := yamlfile.Decode(root, &p); err != nil {
		return nil, err
	}
	for _, s := range p.Sources {
		for i := range s.Values {
			v := &s.Values[i].Value
			v.Data, v.Tolerance = cmp.Or(v.Data, s.Data), cmp.Or(v.Tolerance, s.Tolerance, p.Tolerance)
			if v.Tolerance == nil {
				return nil, s.Values[i].Errorf("this value has no tolerance").
					Hintf("set tolerance here, for its source, or at the top of the file")
			}
		}
		for i := range s.Conclusions {
			c := &s.Conclusions[i].Value
			c.Data = cmp.Or(c.Data, s.Data)
		}
	}
	return &p, nil
}

func checkTolerance(tolerance *number) error {
	if tolerance != nil && tolerance.value < 0 {
		return problem.Fieldf("tolerance", "a tolerance cannot be negative")
	}
	return nil
}

// Validate is called by the decoder.
func (p paper) Validate() error {
	if len(p.Sources) == 0 {
		return problem.Fieldf("sources", "sources lists nothing")
	}
	return checkTolerance(p.Tolerance)
}

// Validate is called by the decoder.
func (s source) Validate() error {
	if len(s.Values)+len(s.Conclusions) == 0 {
		return problem.Fieldf("source", "%s has no values and no conclusions", s.Source)
	}
	return checkTolerance(s.Tolerance)
}

// Validate is called by the decoder.
func (v value) Validate() error {
	if v.Column == "" {
		return problem.Fieldf("claim", "this value names no column").Hintf("set column to the one that holds your value")
	}
	return checkTolerance(v.Tolerance)
}

// Validate is called by the decoder.
func (c conclusion) Validate() error {
	if len(c.Holds) == 0 {
		return problem.Fieldf("holds", "holds lists nothing").Hintf(comparisonHint)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Cells)) {
		switch {
		case c.Cells[name].Column == "":
			return problem.Fieldf("cells", "the cell %s names no column", name)
		case !slices.Contains(c.names(), name):
			return problem.Fieldf("cells", "nothing in holds uses the cell %s", name).Suggest(name, c.names())
		}
	}
	return nil
}

// names lists the cells that the comparisons name, in order and each once.
func (c conclusion) names() []string {
	var names []string
	for _, comparison := range c.Holds {
		for _, side := range comparison.sides {
			if side.constant == nil && !slices.Contains(names, side.text) {
				names = append(names, side.text)
			}
		}
	}
	return names
}

// cell returns the cell that a name in a comparison stands for.
func (c conclusion) cell(name string) table.CellRef {
	ref, declared := c.Cells[name]
	if !declared {
		ref.Column = name
	}
	ref.Data = cmp.Or(ref.Data, c.Data)
	if ref.Data == c.Data && ref.Missing == nil {
		ref.Missing = c.Missing
	}
	if ref.Data == c.Data && ref.SkipLines == nil {
		ref.SkipLines = c.SkipLines
	}
	if ref.Where == nil {
		ref.Where = c.Where
	}
	return ref
}
