package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/inspect"
)

func newWhy() *cobra.Command {
	return withJSON(&cobra.Command{
		Use:   "why FILE",
		Short: "Show the tasks, parameters and inputs that made a result",
		Long: `Trace a result back to the experiment's own files, as it was really made, and say
whether it is still up to date. --json has every parameter and digest in full.
In place of a file, STAGE or STAGE/AXIS=VALUE names tasks.`,
		Example: "  wug why results/figures/figure-4-5.pdf\n  wug why train/seed=3",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, name := inspect.SplitResult(args[0])
			e, err := open([]string{dir}, nil)
			if err != nil {
				return err
			}
			p, err := inspect.Why(cmd.Context(), e, name)
			if err != nil {
				return err
			}
			if wantsJSON(cmd) {
				return printJSON(cmd.OutOrStdout(), newWhyJSON(p))
			}
			printWhy(cmd.OutOrStdout(), p)
			return nil
		},
	})
}

func printWhy(w io.Writer, p *inspect.Provenance) {
	if p.Selected > 0 {
		fmt.Fprintf(w, "%s (%s) %s\n", p.File.Path, count(p.Selected, "task"), describeState(p.Status))
	} else {
		fmt.Fprintf(w, "%s (%s, %s) %s\n", p.Experiment.Show(path.Join(pipeline.ResultsName, p.File.Path)),
			byteSize(p.File.Size), p.File.Digest.Short(), describeState(p.Status))
	}
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "  %-7s %s\n", name, strings.ReplaceAll(strings.TrimSpace(value), "\n", "\n          "))
		}
	}
	for _, step := range p.Steps() {
		fmt.Fprintf(w, "\n%s\n", step.Tasks)
		field("uses", step.Uses)
		field("run", step.Run)
		field("params", strings.Join(step.Params, "\n"))
		field("axis", strings.Join(step.Axes, "\n"))
		field("row", strings.Join(step.Rows, "\n"))
		field("inputs", fold.Few(step.Inputs, 8))
		field("absent", fold.Few(step.Absent, 8))
		for _, list := range step.Used {
			if list.Minor {
				field(list.Name, english.Plural(len(list.Items), "package", "")+", which --json lists")
			} else {
				field(list.Name, printable(fold.Few(list.Items, 40)))
			}
		}
		if step.Partial {
			field("note", "its command could not be fully watched, and may have used more")
		}
		if step.Kept > 0 {
			field("kept", fmt.Sprintf("%d of %s: wug keep let earlier results stand, which were not computed from exactly this", step.Kept, english.Plural(step.All, "task", "")))
		}
	}
	if len(p.Superseded) > 0 {
		fmt.Fprintf(w, "\nIt was made from earlier results of %s, which have since been replaced.\n", fold.Few(p.Superseded, 3))
	}
	for _, origin := range p.Origins {
		fmt.Fprint(w, "\nIts input ")
		printWhy(w, origin)
	}
}

func describeState(t *pipeline.TaskStatus) string {
	switch {
	case t == nil:
		return "is stale: the experiment no longer has its task"
	case t.State == pipeline.Current:
		return "is up to date"
	case t.State == pipeline.Waiting:
		return "may be stale: it " + t.Cause()
	}
	return "is stale: " + t.Cause()
}

type whyJSON struct {
	File       artifacts.File `json:"file,omitzero"`
	Standing   string         `json:"standing"`
	UpToDate   bool           `json:"up_to_date"`
	Chain      []linkJSON     `json:"chain"`
	Superseded []string       `json:"superseded,omitempty"`
	// Environment has what each stage's command was seen to use.
	Environment map[string]inspect.Environment `json:"environment,omitempty"`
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
	Kept    bool                       `json:"kept,omitempty"`
	Axes    []inspect.AxisSource       `json:"axes_from,omitempty"`
	Absent  []string                   `json:"absent,omitempty"`
}

func newWhyJSON(p *inspect.Provenance) whyJSON {
	out := whyJSON{File: p.File, Standing: describeState(p.Status), UpToDate: p.Status != nil && p.Status.State == pipeline.Current, Superseded: p.Superseded}
	if p.Selected > 0 {
		out.File = artifacts.File{}
	}
	out.Environment = p.Environments()
	for _, entry := range p.Chain {
		link := linkJSON{ID: entry.ID, Stage: entry.Stage, Uses: entry.Uses, Run: entry.Run, Params: entry.ParamsJSON(), Inputs: []artifacts.File{}, Outputs: entry.Outputs, Kept: entry.Kept}
		link.Axes, link.Absent = p.AxisSources(entry.Stage), p.Absent[entry.ID]
		for _, set := range entry.Inputs {
			link.Inputs = append(link.Inputs, set.Files...)
		}
		out.Chain = append(out.Chain, link)
	}
	for _, origin := range p.Origins {
		made := newWhyJSON(origin)
		made.Experiment = origin.Experiment.Shown
		out.Origins = append(out.Origins, made)
	}
	return out
}
