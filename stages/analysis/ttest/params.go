package ttest

import (
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/stages/analysis"
)

// Params are the parameters of the stage.
type Params struct {
	Tables map[string]Table `json:"tables" required:"true" help:"the tables to write, by name: each gives NAME.csv, NAME.md and NAME.tex"`
}

// Table declares one table of tests.
type Table struct {
	table.Source
	Paired    []string `json:"paired,omitempty" help:"two columns of numbers to compare row by row, first minus second; for wide data, in place of y and between"`
	Y         string   `json:"y,omitempty" help:"the column of numbers to compare between levels; for long data"`
	Against   *float64 `json:"against,omitempty" help:"the number that the mean of y is compared with, for a one-sample test; in place of between"`
	Between   string   `json:"between,omitempty" help:"the column whose levels are each compared with the reference, by Welch's test unless id is set"`
	Reference string   `json:"reference,omitempty" help:"the level of between that is subtracted from each other one; by default the first"`
	ID        []string `json:"id,omitempty" help:"columns, such as participant, that match a row of one level with a row of another, for a paired test on long data"`
	Unit      []string `json:"unit,omitempty" help:"columns, such as seed or participant, within which rows are averaged first, so that each unit counts once"`
	By        []string `json:"by,omitempty" help:"columns that split the rows into groups, each with its own test"`
	Order     []string `json:"order,omitempty" help:"values of by or between, in the order to show them; any others follow"`
	All       bool     `json:"all" default:"true" help:"with by, end with a test that pools all groups, labelled all; turn it off when the groups are repeated measures, such as epochs"`
	Effect    bool     `json:"effect,omitempty" help:"add the columns difference, low and high, which bound its 95% interval, and d, which is Cohen's, or d_z when paired"`
	Adjust    string   `json:"adjust,omitempty" enum:"holm,fdr" help:"add the column p_adj, corrected over the table's tests by Holm's method or Benjamini and Hochberg's; those that pool all groups are left out"`
	Digits    int      `json:"digits" default:"2" min:"0" max:"15" help:"decimal places of the means in Markdown and LaTeX; with 2, a number that would print as 0.00 gets more"`
	Caption   string   `json:"caption,omitempty" help:"the caption in the report, Markdown and LaTeX, as plain text"`
}

// Validate checks the names of the tables.
func (p Params) Validate() error {
	return analysis.CheckNames("tables", p.Tables, "{gain: {paired: [after, before]}}")
}

// Validate checks that the parameters describe one kind of test.
func (t Table) Validate() error {
	const kinds = "write paired: [A, B] to compare two columns, y and between to compare the levels of a column, or y and against to compare a mean with a number"
	wide := t.isWide()
	switch {
	case wide && len(t.Paired) != 2:
		return problem.Fieldf("paired", "paired takes the names of two columns, not %q", strings.Join(t.Paired, ", ")).
			Hintf("write paired: [A, B] or, to pair the rows of long data, y, between and id")
	case wide && (t.Y != "" || t.Between != "" || t.Reference != "" || len(t.ID) > 0):
		return problem.Fieldf("paired", "paired does not go with y, between, reference or id").Hintf(kinds)
	case t.Against != nil && (wide || t.Between != "" || t.Reference != "" || len(t.ID) > 0):
		return problem.Fieldf("against", "against does not go with paired, between, reference or id").
			Hintf("to test each group against the number, name its column in by; to count each participant once, use unit")
	case !wide && (t.Y == "" || t.Between == "" && t.Against == nil):
		return problem.Errorf("the table does not say what to compare").Hintf(kinds)
	}
	// A column may be both id and unit, but can have no other two roles.
	roles := slices.Concat(t.numbers(), t.By)
	if t.Between != "" {
		roles = append(roles, t.Between)
	}
	for i, name := range roles {
		if slices.Contains(slices.Concat(roles[:i], t.ID, t.Unit), name) {
			return problem.Errorf("column %q is named twice", name).Hintf("give it one role in the test")
		}
	}
	return nil
}

func (t Table) isWide() bool { return len(t.Paired) > 0 }

func (t Table) isWelch() bool { return t.Between != "" && len(t.ID) == 0 }

// numbers returns the columns that are compared.
func (t Table) numbers() []string {
	if t.isWide() {
		return t.Paired
	}
	return []string{t.Y}
}

func (t Table) roles() table.Roles {
	roles := table.Roles{Numbers: t.numbers(), Groups: t.By, IDs: t.ID, Units: t.Unit}
	if t.Between != "" {
		roles.Groups = append(slices.Clip(t.By), t.Between)
	}
	if t.All {
		roles.Pooled = t.By
	}
	return roles
}
