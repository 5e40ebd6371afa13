package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline"
)

func newStatus() *cobra.Command {
	var options pipeline.StatusOptions
	cmd := &cobra.Command{
		Use:   "status [DIR]",
		Short: "Say what is stale, and which parameter, file or code made it so",
		Long: `List the tasks that a run would compute or restore, each with its cause. It changes
nothing. The exit status is 0 if all is up to date and matches the lock, and else 1.`,
		Example: "  wug status\n  wug status thesis --stage train --json",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := open(args, nil)
			if err != nil {
				return err
			}
			status, err := reportStatus(cmd, e, options)
			return answer(err == nil && status.UpToDate() && status.Published(), err)
		},
	}
	cmd.Flags().StringArrayVar(&options.Stages, "stage", nil, "look only at this `STAGE`, or STAGE/AXIS=VALUE, and what it needs (repeatable)")
	return withJSON(cmd)
}

func reportStatus(cmd *cobra.Command, e *pipeline.Experiment, options pipeline.StatusOptions) (*pipeline.Status, error) {
	status, err := e.Status(cmd.Context(), options)
	if err != nil {
		return nil, err
	}
	if wantsJSON(cmd) {
		return status, printJSON(cmd.OutOrStdout(), newStatusJSON(status))
	}
	printStatus(cmd.OutOrStdout(), e, status)
	return status, nil
}

func printStatus(w io.Writer, e *pipeline.Experiment, s *pipeline.Status) {
	lines := foldStatus(s.Tasks)
	for _, line := range lines {
		fmt.Fprintf(w, "%-10s %s: %s%s\n", line.state, line.stage, line.cause, line.details())
	}
	for _, pending := range s.Pending {
		fmt.Fprintf(w, "%-10s %s: known after %s\n", pipeline.Waiting, pending.Stage, pending.After)
	}
	for _, t := range s.Tasks {
		if t.Absent != nil {
			printFew(w, "absent     from "+t.ID+": ", t.Absent, 6)
		}
	}
	printFew(w, "to remove  ", s.Orphans, 3)
	for _, r := range s.Copies {
		printCopiesDue(w, r)
	}
	var parts []string
	for _, part := range []struct {
		state pipeline.State
		text  string
	}{{pipeline.Stale, "to run"}, {pipeline.Waiting, "that may follow"}, {pipeline.Restorable, "to restore from the store"}, {pipeline.Current, "up to date"}} {
		if n := s.Count(part.state); n > 0 && len(parts) == 0 {
			parts = append(parts, count(n, "task")+" "+part.text)
		} else if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", part.text))
		}
	}
	fmt.Fprintln(w, strings.Join(parts, ", "))
	mentionKeep(w, e, s)
	printFew(w, "not watched, so a change to a library or an undeclared file may go unseen: ", s.Unwatched(), 3)
	printFew(w, "tools unchecked until you have run this folder with them: ", s.UncheckedTools, 3)
	switch {
	case s.Lock.State == pipeline.LockDrifted:
		printLock(os.Stderr, e, s.Lock)
	case len(lines) > 0:
	case s.Lock.State == pipeline.LockMatches:
		fmt.Fprintln(w, "the results match the lock")
	default:
		fmt.Fprintf(w, "a run would update the lock: %s\n", s.Lock.Reason)
	}
}

func printCopiesDue(w io.Writer, r pipeline.Copies) {
	if r.Problem != "" {
		fmt.Fprintf(w, "%-10s %s: %s\n", "no copy to", r.Folder, r.Problem)
	}
	printFew(w, "to copy    "+r.Folder+": ", r.Copy, 6)
	printFew(w, "to copy    "+r.Folder+": what changes in ", r.Waiting, 6)
	printFew(w, "to remove  "+r.Folder+": ", r.Remove, 6)
}

// statusLine is the tasks of one stage that have the same state and cause.
type statusLine struct {
	stage, cause string
	state        pipeline.State
	ids          []string
	took         time.Duration
}

// foldStatus gives a line for each cause in each stage. After a stage's first few
// lines, its remaining causes share one.
func foldStatus(tasks []*pipeline.TaskStatus) (all []*statusLine) {
	const mostInStage = 8
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(t *pipeline.TaskStatus) bool { return t.State == pipeline.Current })
	for _, ofStage := range fold.Group(tasks, func(t *pipeline.TaskStatus) *pipeline.Stage { return t.Stage }) {
		var lines []*statusLine
		for _, t := range ofStage {
			cause := t.Cause()
			alike := func(l *statusLine) bool { return l.state == t.State && l.cause == cause }
			if len(lines) >= mostInStage && !slices.ContainsFunc(lines, alike) {
				cause = "other causes, which --json lists"
			}
			i := slices.IndexFunc(lines, alike)
			if i < 0 {
				i, lines = len(lines), append(lines, &statusLine{stage: t.Stage.Name, cause: cause, state: t.State})
			}
			lines[i].ids, lines[i].took = append(lines[i].ids, t.ID), lines[i].took+t.Took
		}
		all = append(all, lines...)
	}
	return all
}

func (l *statusLine) details() string {
	var details []string
	if axes := fold.Tasks(l.ids); axes != "" {
		details = append(details, axes)
	}
	if l.took > 0 && l.state != pipeline.Restorable {
		details = append(details, "last took "+brief(l.took))
	}
	if len(details) == 0 {
		return ""
	}
	return " (" + strings.Join(details, "; ") + ")"
}

type taskStatusJSON struct {
	taskJSON
	State   pipeline.State    `json:"state"`
	Cause   string            `json:"cause,omitempty"`
	Changes []pipeline.Change `json:"changes,omitempty"`
	Absent  []string          `json:"absent,omitempty"`
	After   []string          `json:"after,omitempty"`
	Seconds float64           `json:"seconds,omitempty"`
}

type statusJSON struct {
	UpToDate       bool                `json:"up_to_date"`
	Tasks          []taskStatusJSON    `json:"tasks"`
	Pending        []pipeline.Pending  `json:"pending,omitempty"`
	Dropped        []string            `json:"dropped,omitempty"`
	Orphans        []string            `json:"orphans,omitempty"`
	UncheckedTools []string            `json:"unchecked_tools,omitempty"`
	Lock           pipeline.LockReport `json:"lock"`
	Copies         []pipeline.Copies   `json:"publish,omitempty"`
}

func newStatusJSON(s *pipeline.Status) statusJSON {
	out := statusJSON{UpToDate: s.UpToDate() && s.Published(), Copies: s.Copies, Pending: s.Pending, Dropped: s.Dropped, Orphans: s.Orphans, UncheckedTools: s.UncheckedTools, Lock: s.Lock}
	for _, t := range s.Tasks {
		task := taskStatusJSON{taskJSON: nameJSON(t.Task), State: t.State, Changes: t.Causes, Absent: t.Absent, After: t.After, Seconds: t.Took.Seconds()}
		if t.State != pipeline.Current {
			task.Cause = t.Cause()
		}
		out.Tasks = append(out.Tasks, task)
	}
	return out
}
