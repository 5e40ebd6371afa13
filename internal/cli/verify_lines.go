package cli

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline/inspect"
)

// verdictLine is the findings that a reader takes as one: a figure or a table in
// all its formats and for all its seeds, or the other files of a stage.
type verdictLine struct {
	name     string
	isOthers bool
	findings []inspect.Finding
}

func verdictLines(findings []inspect.Finding) []*verdictLine {
	shown := map[string]bool{}
	for _, f := range findings {
		if isFigureOrTable(f.Name) {
			shown[foldedStem(f.Name)] = true
		}
	}
	var lines []*verdictLine
	byName := map[string]*verdictLine{}
	for _, f := range findings {
		name := foldedStem(f.Name)
		isOthers := !shown[name] && f.Task != ""
		if isOthers {
			name, _, _ = strings.Cut(f.Name, "/")
		}
		if byName[name] == nil {
			byName[name] = &verdictLine{name: name, isOthers: isOthers}
			lines = append(lines, byName[name])
		}
		byName[name].findings = append(byName[name].findings, f)
	}
	return lines
}

func isFigureOrTable(name string) bool { return filename.KindOf(name) != filename.Other }

// label is the line's name with its formats, or with its number of files.
func (l *verdictLine) label() string {
	switch {
	case l.isOthers && len(l.findings) == 1:
		return l.findings[0].Name
	case l.isOthers:
		return fmt.Sprintf("%s (%d other files)", l.name, len(l.findings))
	}
	var formats []string
	for _, f := range l.findings {
		formats = append(formats, path.Ext(f.Name))
	}
	if formats = slices.Compact(slices.Sorted(slices.Values(formats))); len(formats) == 1 {
		return l.name + formats[0]
	}
	return l.name + ".{" + strings.ReplaceAll(strings.Join(formats, ","), ".", "") + "}"
}

// verdict is the worst of the line's, with the reasons for it.
func (l *verdictLine) verdict() (worst inspect.Verdict, note string) {
	worst = inspect.Reproduced
	for _, f := range l.findings {
		if f.Verdict.Worse(worst) {
			worst = f.Verdict
		}
	}
	var names, reasons []string
	for _, f := range l.findings {
		if f.Verdict == worst {
			names = append(names, f.Name)
			if f.Reason != "" && len(reasons) < 3 && !slices.Contains(reasons, f.Reason) {
				reasons = append(reasons, f.Reason)
			}
		}
	}
	note = strings.Join(reasons, "; ")
	if len(names) < len(l.findings) {
		note = cmp.Or(note, "only") + ": " + fold.Few(names, 1)
	}
	return worst, note
}

// foldedStem drops a result's extension, and the values of its axes.
func foldedStem(name string) string { return fold.AnyTask(strings.TrimSuffix(name, path.Ext(name))) }
