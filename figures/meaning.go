package figures

import (
	"slices"
	"strings"
)

// Meaning says in words what the marks stand for: what is averaged, and what the
// errors are. It needs no data, but a valid description with its defaults filled in.
func (d Description) Meaning() string {
	meaning := d.Mark.kind().meaning(d)
	if d.Points {
		meaning += " Each ring is one " + d.observation() + "."
	}
	if len(d.Unit) > 0 {
		meaning += " The rows of each " + d.observation() + " are averaged first."
	}
	return meaning
}

// observation names what counts as one.
func (d Description) observation() string {
	if len(d.Unit) == 0 {
		return "row"
	}
	return strings.Join(d.Unit, " and ")
}

func (d Description) meanOf(numbers, by []string) string {
	by = slices.Compact(slices.Concat([]string{d.X}, by, optional(d.Facet)))
	return "Means of " + strings.Join(numbers, " and ") + " over the rows that share " + strings.Join(by, " and ")
}

func (d Description) meaningOfMeans() string {
	switch means := d.meanOf(d.Y, optional(d.Color)); {
	case d.YMin != "":
		return "Values of " + d.Y[0] + ", with errors from " + d.YMin + " to " + d.YMax + "."
	case d.Error == NoError:
		return means + "."
	default:
		return means + ", " + d.Error.wording() + " where there are several."
	}
}

func (d Description) meaningOfTiles() string { return d.meanOf([]string{d.Color}, d.Y) + "." }

func (d Description) meaningOfBoxes() string {
	return "Medians and quartiles of " + strings.Join(d.Y, " and ") + ", with whiskers to the furthest values within 1.5 interquartile ranges."
}

func (d Description) meaningOfScatter() string {
	switch points := "Each point is one " + d.observation() + "."; {
	case d.Fit == "":
		return points
	case d.Error == NoError:
		return points + " Lines are least-squares fits."
	default:
		return points + " Lines are least-squares fits, with 95% confidence bands."
	}
}

func (d Description) meaningOfHistogram() string {
	return "Counts in bins of " + d.X + ", with each " + d.observation() + " counted once."
}

// wording completes a phrase that starts with "Means".
func (e Error) wording() string {
	switch e {
	case StandardError:
		return "± one standard error"
	case StandardDeviation:
		return "± one standard deviation"
	case Within:
		return "with 95% within-unit confidence intervals (Cousineau-Morey)"
	default:
		return "with 95% confidence intervals"
	}
}
