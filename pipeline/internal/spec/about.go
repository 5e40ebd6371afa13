package spec

import (
	"time"

	"github.com/wug/wug/internal/problem"
)

// About declares the keys that describe an experiment to its readers. None enters a key.
type About struct {
	Title       string   `json:"title" help:"the experiment's title, for its report and citation"`
	Description string   `json:"description" help:"what the study asks, as plain text, for its report, citation and RO-Crate"`
	Authors     []string `json:"authors" help:"one for each author, as 'Family, Given', or the name of a group"`
	License     string   `json:"license" help:"an SPDX identifier, such as CC-BY-4.0"`
	Date        string   `json:"date" help:"the date of publication, as YYYY-MM-DD"`
}

func (a About) check() *problem.Error {
	if _, err := time.Parse(time.DateOnly, a.Date); err != nil && a.Date != "" {
		return problem.Errorf("the date %q is not in the form YYYY-MM-DD", a.Date).Hintf("write, for instance, date: 2010-08-30")
	}
	return nil
}
