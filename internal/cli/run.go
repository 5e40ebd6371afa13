package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline"
)

type runFlags struct {
	pipeline.RunOptions
	cluster clusterFlags
	set     []string
	dryRun  bool
}

func newRun() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [DIR]",
		Short: "Bring an experiment's results up to date",
		Long: `Run the tasks whose results are not known, restore the others from the store, and
record them all in experiment.lock. If a task has the lock's command, parameters and
inputs but writes other outputs, that is drift: the lock stays, and the status is 1.`,
		Example: `  wug run
  wug run --stage train --set train.learning_rate=0.05
  wug run --stage train/seed=3 --force
  wug run --set seed=1..100
  wug run thesis --frozen
  wug run --on slurm --partition short`,
		Args: takes(0, 1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Stages, "stage", nil, "run only this `STAGE`, or STAGE/AXIS=VALUE, and what it needs (repeatable)")
	addSetFlag(cmd, &f.set, "change a value in experiment.yaml first")
	flags.BoolVar(&f.Force, "force", false, "rerun even what is cached: what --stage names, as STAGE or STAGE/AXIS=VALUE, or else all")
	flags.BoolVar(&f.Accept, "accept", false, "record drift in the lock")
	flags.BoolVar(&f.Frozen, "frozen", false, "fail if the lock would change; --set is not saved")
	flags.BoolVarP(&f.dryRun, "dry-run", "n", false, "say what would run, and why; --set is not saved")
	flags.BoolVarP(&f.KeepGoing, "keep-going", "k", false, "after a failure, go on with the tasks that do not need the failed one")
	addJobsFlag(cmd, &f.Jobs)
	f.cluster.add(cmd)
	addRemoteFlag(cmd, "before computing a result, look for it in")
	cmd.MarkFlagsMutuallyExclusive("accept", "frozen")
	return withJSON(cmd)
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	start := time.Now()
	e, err := open(args, f.set)
	if err != nil {
		return err
	}
	if f.dryRun {
		return f.preview(cmd, e)
	}
	if f.Slurm, err = f.cluster.site(); err != nil {
		return err
	}
	display := newProgress(os.Stderr, func() { printEdits(e, !f.Frozen) })
	f.Observer = display
	if f.Remote, err = runRemote(cmd, display); err != nil {
		return err
	}
	summary, err := e.Run(cmd.Context(), f.RunOptions)
	display.close()
	if summary == nil {
		return err
	}
	printTrouble(os.Stderr, e, summary)
	if wantsJSON(cmd) {
		err = cmp.Or(err, printJSON(cmd.OutOrStdout(), runJSON(e, summary)))
	} else {
		printSummary(cmd.OutOrStdout(), e, summary, time.Since(start))
	}
	for _, copies := range summary.Copies {
		if err == nil && copies.Refused {
			return problem.Errorf("the results are in place, but nothing was copied to %s", copies.Folder)
		}
	}
	return answer(summary.OK(), err)
}

// preview is a dry run. That there is work to do is no failure, unless the run is frozen.
func (f *runFlags) preview(cmd *cobra.Command, e *pipeline.Experiment) error {
	printEdits(e, false)
	status, err := reportStatus(cmd, e, pipeline.StatusOptions{Stages: f.Stages, Force: f.Force})
	if err == nil && f.Frozen && status.Lock.State != pipeline.LockMatches {
		printLock(os.Stderr, e, status.Lock)
		return errNo
	}
	return err
}

func printEdits(e *pipeline.Experiment, saved bool) {
	where := "in " + e.Show(pipeline.FileName)
	if !saved {
		where = "for this command only"
	}
	for _, edit := range e.Edits {
		if edit.Old == "" {
			fmt.Fprintf(os.Stderr, "set %s to %s %s\n", edit.Name, edit.New, where)
		} else {
			fmt.Fprintf(os.Stderr, "set %s %s -> %s %s\n", edit.Name, edit.Old, edit.New, where)
		}
		// A command takes any parameter, so a misspelt one is no error, and would change nothing.
		name, parameter, dotted := strings.Cut(edit.Name, ".")
		if s, err := e.Stage(name); err == nil && dotted && edit.Old == "" && s.Command != nil {
			fmt.Fprintf(os.Stderr, "note: %s had no parameter %s before; check that its command reads it\n", name, parameter)
		}
	}
}
