package graphview

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Text returns a table with a line for each stage, and then a line for each axis.
func (g *Graph) Text() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STAGE\tUSES\tTASKS\tREADS")
	for _, s := range g.Stages {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Name, s.Uses, strings.Join(s.size(), ", "), s.reads())
	}
	_ = table.Flush() // a strings.Builder does not fail
	if len(g.Axes) > 0 {
		b.WriteByte('\n')
	}
	for _, a := range g.Axes {
		fmt.Fprintf(&b, "axis %s: %s\n", a.Name, a.summary())
	}
	return b.String()
}

// reads lists a stage's inputs. As in an experiment file, ./ tells a file from a stage.
func (s *Stage) reads() string {
	var items []string
	for _, input := range s.Inputs {
		item := input.Stage
		if label := input.label(); label != "" {
			item += " (" + label + ")"
		}
		items = append(items, item)
	}
	for _, group := range s.fileGroups() {
		if !strings.ContainsAny(group.label, "./") && len(group.paths) == 1 {
			group.label = "./" + group.label
		}
		items = append(items, group.label)
	}
	if len(items) == 0 {
		return "nothing"
	}
	return strings.Join(items, ", ")
}

func (a *Axis) summary() string {
	const most = 8
	switch {
	case a.KnownAfter != "":
		return "known after " + a.KnownAfter
	case len(a.Values) == 0:
		return "no values"
	}
	values, note := slices.Clone(a.Values), ""
	if n := len(values); n > most {
		values, note = append(values[:3], "…", values[n-1]), fmt.Sprintf(" (%d values)", n)
	}
	for i, v := range values {
		values[i] = quoteControls(v)
	}
	return strings.Join(values, ", ") + note
}

// DOT returns the graph in the language of Graphviz.
func (g *Graph) DOT() string {
	// In a label, Graphviz reads both backslash escapes and HTML's entities.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace
	var b strings.Builder
	b.WriteString("digraph experiment {\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n")
	d := g.diagram()
	for i, box := range d.boxes {
		look := "style=rounded"
		if box.isFile {
			look = "shape=note"
		}
		fmt.Fprintf(&b, "  n%d [label=\"%s\", %s];\n", i, escape(strings.Join(box.lines, "\n")), look)
	}
	for _, a := range d.arrows {
		look := ""
		if a.gathers {
			look = fmt.Sprintf(` [label="%s", style=bold]`, escape(a.label))
		} else if a.label != "" {
			look = fmt.Sprintf(` [label="%s"]`, escape(a.label))
		}
		fmt.Fprintf(&b, "  n%d -> n%d%s;\n", a.from, a.to, look)
	}
	return b.String() + "}\n"
}

// Mermaid returns the graph as a Mermaid flowchart.
func (g *Graph) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	d := g.diagram()
	for i, box := range d.boxes {
		shape := "  n%d(%s)\n"
		if box.isFile {
			shape = "  n%d[/%s/]\n"
		}
		fmt.Fprintf(&b, shape, i, mermaidLabel(box.lines...))
	}
	for _, a := range d.arrows {
		link := "-->"
		if a.gathers {
			link = "==>"
		}
		if a.label != "" {
			link += "|" + mermaidLabel(a.label) + "|"
		}
		fmt.Fprintf(&b, "  n%d %s n%d\n", a.from, link, a.to)
	}
	return b.String()
}

// mermaidLabel quotes lines. Even between quotes Mermaid reads HTML, Markdown,
// formulas, icons and directives, so all but harmless characters become entity codes.
func mermaidLabel(lines ...string) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteString("<br>")
		}
		for j, r := range line {
			// A full stop or a bracket after a number, and before a space, begins a Markdown list.
			beginsList := j > 0 && strings.Trim(line[:j], "0123456789") == "" && (r == '.' || r == ')') || j == 0 && r == '-'
			if !beginsList && (r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,./-()", r)) {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
	}
	return `"` + b.String() + `"`
}
