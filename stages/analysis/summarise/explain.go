package summarise

import (
	"fmt"
	"strings"
)

// explain tells a reader what the columns are.
func (t Table) explain() string {
	sample := "n counts rows"
	if len(t.Unit) > 0 {
		value := map[string]string{"mean": "the mean", "max": "the highest", "min": "the lowest", "last": "the last"}[t.Reduce] + " of its rows"
		if t.Along != "" {
			value += " by " + t.Along
		}
		sample = fmt.Sprintf("Each %s counts once in n, with %s", strings.Join(t.Unit, " and "), value)
	}
	return fmt.Sprintf("Summary of %s: low and high bound the %.6g%% confidence interval of the mean, from Student's t. %s.",
		strings.Join(t.Y, " and "), 100*t.Level, sample)
}
