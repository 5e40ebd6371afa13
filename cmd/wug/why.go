package main

import (
	"encoding/json"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
)

func newWhy() *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use:   "why FILE",
		Short: "Show the tasks, parameters and inputs that made a result",
		Long: `Trace a result back to the experiment's own files, as it was really made, and say
whether it is still up to date. --json has every parameter and digest in full.`,
		Example: "  wug why results/figures/figure-4-5.pdf",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, name := pipeline.SplitResult(args[0])
			e, err := open([]string{dir}, nil)
			if err != nil {
				return err
			}
			p, err := e.Why(cmd.Context(), name)
			if err != nil {
				return err
			}
			if json {
				return printJSON(cmd.OutOrStdout(), newWhyJSON(p))
			}
			printWhy(cmd.OutOrStdout(), e, p)
			return nil
		},
	}
	addJSONFlag(cmd, &json)
	return cmd
}

func printWhy(w io.Writer, e *pipeline.Experiment, p *pipeline.Provenance) {
	fmt.Fprintf(w, "%s (%s, %s) %s\n", e.Show(path.Join(spec.ResultsName, p.File.Path)),
		humanize.Bytes(uint64(p.File.Size)), p.File.Digest.Short(), standing(p.Status))
	var recipes []*ledger.Recipe
	tasks := map[*ledger.Recipe][]*ledger.Entry{}
	for _, entry := range p.Chain {
		if tasks[entry.Recipe] == nil {
			recipes = append(recipes, entry.Recipe)
		}
		tasks[entry.Recipe] = append(tasks[entry.Recipe], entry)
	}
	for _, recipe := range recipes {
		printLink(w, tasks[recipe], path.Base(p.File.Path))
	}
	if len(p.Superseded) > 0 {
		fmt.Fprintf(w, "\nIt was made from earlier results of %s, which have since been replaced.\n", few(p.Superseded, 3))
	}
	for _, origin := range p.Origins {
		fmt.Fprint(w, "\nIts input ")
		printWhy(w, origin.Experiment, origin.Provenance)
	}
}

func standing(t *pipeline.TaskStatus) string {
	switch {
	case t == nil:
		return "is stale: the experiment no longer has its task"
	case t.State == pipeline.Current:
		return "is up to date"
	case t.State == pipeline.Waiting:
		return "may be stale: it " + describeCause(t)
	}
	return "is stale: " + describeCause(t)
}

// printLink prints the tasks of one recipe as one.
func printLink(w io.Writer, tasks []*ledger.Entry, result string) {
	var ids, inputs []string
	seen := map[*ledger.Set]bool{}
	for _, task := range tasks {
		ids = append(ids, task.ID)
		for _, set := range task.Inputs {
			if !seen[set] {
				seen[set], inputs = true, append(inputs, describeSet(set)...)
			}
		}
	}
	slices.SortFunc(ids, filename.Compare)
	slices.Sort(inputs)
	recipe := tasks[0].Recipe
	fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(recipe.Stage+" "+ledger.FoldIDs(ids)))
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "  %-7s %s\n", name, strings.ReplaceAll(strings.TrimSpace(value), "\n", "\n          "))
		}
	}
	field("uses", recipe.Uses)
	field("run", recipe.Run)
	field("params", describeParams(recipe.Params, strings.TrimSuffix(result, path.Ext(result))))
	field("inputs", few(slices.Compact(inputs), 8))
}

// describeSet names the user's files with their digests, and a stage's without their axes.
func describeSet(set *ledger.Set) []string {
	names := make([]string, len(set.Files))
	for i, f := range set.Files {
		if set.From == "" {
			names[i] = fmt.Sprintf("%s (%s)", f.Path, f.Digest.Short())
			continue
		}
		names[i] = strings.Join(slices.DeleteFunc(strings.Split(f.Path, "/"), func(folder string) bool { return ledger.Axes(folder) != nil }), "/")
	}
	return names
}

// describeParams gives a line for each parameter. Of one that describes many
// figures or tables by name, it gives only the part for the result.
func describeParams(params []ledger.Pair, result string) string {
	var lines []string
	for _, p := range params {
		lines = append(lines, ledger.Outline(p, result)...)
	}
	return strings.Join(lines, "\n")
}

type whyJSON struct {
	File       artifacts.File `json:"file"`
	Standing   string         `json:"standing"`
	UpToDate   bool           `json:"up_to_date"`
	Chain      []linkJSON     `json:"chain"`
	Superseded []string       `json:"superseded,omitempty"`
	// Origins are the inputs that other experiments made, each with its Experiment.
	Origins    []whyJSON `json:"origins,omitempty"`
	Experiment string    `json:"experiment,omitempty"`
}

type linkJSON struct {
	ID      string                     `json:"id"`
	Stage   string                     `json:"stage"`
	Uses    string                     `json:"uses,omitempty"`
	Run     string                     `json:"run,omitempty"`
	Params  map[string]json.RawMessage `json:"params"`
	Inputs  []artifacts.File           `json:"inputs"`
	Outputs []artifacts.File           `json:"outputs"`
}

func newWhyJSON(p *pipeline.Provenance) whyJSON {
	out := whyJSON{File: p.File, Standing: standing(p.Status), UpToDate: p.Status != nil && p.Status.State == pipeline.Current, Superseded: p.Superseded}
	for _, entry := range p.Chain {
		link := linkJSON{ID: entry.ID, Stage: entry.Stage, Uses: entry.Uses, Run: entry.Run, Params: entry.ParamsJSON(), Inputs: []artifacts.File{}, Outputs: entry.Outputs}
		for _, set := range entry.Inputs {
			link.Inputs = append(link.Inputs, set.Files...)
		}
		out.Chain = append(out.Chain, link)
	}
	for _, origin := range p.Origins {
		made := newWhyJSON(origin.Provenance)
		made.Experiment = origin.Experiment.Shown
		out.Origins = append(out.Origins, made)
	}
	return out
}
