package figures

import (
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/table"
)

// name returns what to print for a value or a column.
func (d Description) name(value string) string {
	if name, ok := d.Names[value]; ok {
		return name
	}
	for _, key := range slices.Sorted(maps.Keys(d.Names)) {
		if table.Same(key, value) {
			return d.Names[key]
		}
	}
	return value
}

// seriesName names the series of one column of y and, if there is any, one value of color.
func (c *chart) seriesName(color []string, column string) string {
	var parts []string
	for _, value := range color {
		parts = append(parts, c.name(value))
	}
	if len(c.Y) > 1 || len(color) == 0 {
		parts = append(parts, c.name(column))
	}
	return strings.Join(parts, ", ")
}

func (c *chart) setTitles() {
	yColumn := "value"
	if len(c.Y) == 1 {
		yColumn = c.Y[0]
	}
	if c.kind.counts {
		yColumn = "count"
	}
	c.title = c.Title
	c.caption = orElse(c.Caption, c.errorCaption())
	xColumn := c.name(c.X)
	if c.zone != "" {
		xColumn += " (" + c.zone + ")"
	}
	c.xTitle = orElse(c.Labels.X, xColumn)
	c.yTitle = orElse(c.Labels.Y, c.name(yColumn))
	c.legendTitle = orElse(c.Labels.Color, c.name(c.Color))
}

func orElse(given *string, otherwise string) string {
	if given != nil {
		return *given
	}
	return otherwise
}

// errorCaption says what the errors are, which a reader cannot tell by looking.
func (c *chart) errorCaption() string {
	if slices.ContainsFunc(c.series, func(s series) bool { return slices.ContainsFunc(s.fit, datum.hasError) }) {
		return "Least-squares lines with 95% confidence bands."
	}
	if slices.ContainsFunc(c.series, func(s series) bool { return s.boxes != nil }) {
		return "Medians and quartiles, with whiskers to the furthest values within 1.5 IQR."
	}
	if c.YMin != "" || !slices.ContainsFunc(c.series, func(s series) bool { return slices.ContainsFunc(s.data, datum.hasError) }) {
		return ""
	}
	return "Means " + c.Error.wording() + "."
}

// texts returns all the text that comes from the user.
func (c *chart) texts() []*string {
	texts := []*string{&c.title, &c.caption, &c.xTitle, &c.yTitle}
	for i := range c.categories {
		texts = append(texts, &c.categories[i])
	}
	for i := range c.facets {
		texts = append(texts, &c.facets[i])
	}
	if c.hasLegend {
		texts = append(texts, &c.legendTitle)
		for i := range c.series {
			texts = append(texts, &c.series[i].name)
		}
	}
	return texts
}
