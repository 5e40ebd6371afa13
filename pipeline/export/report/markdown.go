package report

import (
	"regexp"
	"slices"
	"strings"
)

// markdown is what a result's Markdown file says: a caption, a table, or both.
type markdown struct {
	caption string
	// rows begin with the header. They are nil unless the file holds one whole table.
	rows [][]string
}

// parseMarkdown reads a pipe table with Pandoc's "Table:" caption, as wug, knitr
// and pandas write them. All text outside the table is the caption. Marks of
// emphasis stay as typed.
func parseMarkdown(text string) markdown {
	var prose []string
	var rows [][]string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "|") {
			rows = append(rows, splitRow(line))
		} else if line != "" {
			prose = append(prose, line)
		}
	}
	m := markdown{caption: unescape(strings.TrimPrefix(strings.Join(prose, " "), "Table: "))}
	if len(rows) < 2 || !isRule(rows[1]) {
		return m
	}
	rows = slices.Delete(rows, 1, 2)
	if !slices.ContainsFunc(rows, func(row []string) bool { return len(row) != len(rows[0]) }) {
		m.rows = rows
	}
	return m
}

func isRule(row []string) bool {
	return len(row) > 0 && !slices.ContainsFunc(row, func(cell string) bool { return cell == "" || strings.Trim(cell, ":-") != "" })
}

func splitRow(line string) []string {
	var cells []string
	start := 1
	for i := start; i <= len(line); i++ {
		switch {
		case i < len(line)-1 && line[i] == '\\':
			i++
		case i == len(line) && i > start, i < len(line) && line[i] == '|':
			cells = append(cells, unescape(strings.TrimSpace(line[start:i])))
			start = i + 1
		}
	}
	return cells
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return regexp.MustCompile(`\\([[:punct:]])`).ReplaceAllString(text, "$1")
}
