package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wug/wug"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/inspect"
)

// takes checks the number of a command's arguments, and answers a wrong one
// with the usage line and the first example.
func takes(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		var cause string
		switch {
		case len(args) < fewest:
			cause = "an argument is missing"
		case len(args) > most:
			cause = fmt.Sprintf("%q is one argument too many", args[most])
		default:
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return fmt.Errorf("%s\nusage: %s, as in: %s", cause, cmd.UseLine(), example)
	}
}

// withJSON gives a command the flag --json.
func withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print one JSON object")
	return cmd
}

func wantsJSON(cmd *cobra.Command) bool { return cmd.Flag("json").Value.String() == "true" }

func addSetFlag(cmd *cobra.Command, set *[]string, usage string) {
	cmd.Flags().StringArrayVar(set, "set", nil, usage+": `STAGE.PARAMETER=VALUE` or AXIS=VALUES (repeatable)")
}

// addJobsFlag adds -j, and checks its value before the command runs.
func addJobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().IntVarP(jobs, "jobs", "j", 0, "run at most `N` tasks at once (default: one for each processor)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if cmd.Flags().Changed("jobs") && *jobs < 1 {
			return problem.Errorf("-j must be at least 1").Hintf("leave it out to use every processor")
		}
		return nil
	}
}

// folder returns the folder that a command's optional argument names.
func folder(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

// open reads the experiment that a command's optional argument names.
func open(args, set []string) (*pipeline.Experiment, error) {
	dir := folder(args)
	e, err := pipeline.Open(dir, pipeline.Config{Stages: wug.Stages(), Set: set})
	if err != nil {
		return nil, adviseOnFolder(err, dir)
	}
	return e, nil
}

// adviseOnFolder says what to do where dir, which did not open, is something
// that is often typed for an experiment's folder.
func adviseOnFolder(err error, dir string) error {
	var fault *problem.Error
	if !errors.As(err, &fault) {
		return err
	}
	switch {
	case inspect.IsZip(dir) && !absent(dir):
		return problem.Errorf("%s is a file, not an experiment's folder", dir).
			Hintf("if it is a bundle, unzip it and name that folder; verify and diff take it as it is")
	case absent(dir) && isStageHere(dir):
		return fault.Hintf("%s is a stage; run, status and verify take one as --stage %s", dir, dir)
	case absent(filepath.Join(dir, pipeline.FileName)) && !absent(dir) && !absent(filepath.Join(dir, "..", pipeline.FileName)):
		return fault.Hintf("the folder above has one: name %s instead", filepath.Join(dir, ".."))
	}
	return err
}

func absent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func isStageHere(name string) bool {
	e, err := pipeline.Open(".", pipeline.Config{Stages: wug.Stages()})
	if err != nil {
		return false
	}
	_, err = e.Stage(name)
	return err == nil
}
