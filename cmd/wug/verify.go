package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/bag"
	"github.com/wug/wug/pipeline/spec"
)

type verifyFlags struct {
	pipeline.VerifyOptions
	json bool
}

func newVerify() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [DIR|BUNDLE.zip]",
		Short: "Recompute an experiment or a bundle, and say which results reproduce",
		Long: `Check a bundle's files against its manifests, recompute every result with no cache, and
compare each with experiment.lock. Nothing is changed. The experiment's own commands and
tools run only with --trust; without it they are listed.

Exit status: 0 all that was asked for was checked and held; 1 something is different,
damaged or not checked; 2 the bundle is malformed.`,
		Example: `  wug verify paper.zip
  wug verify paper.zip --quick
  wug verify --trust --stage figures`,
		Args: takes(0, 1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Quick, "quick", false, "check digests only, and compute nothing")
	flags.StringArrayVar(&f.Stages, "stage", nil, "check only this `STAGE`, from the recorded results of the others (repeatable)")
	flags.BoolVar(&f.Trust, "trust", false, "run the experiment's commands and tools, with your rights")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "run at most `N` tasks at once (default: one for each processor)")
	addJSONFlag(cmd, &f.json)
	return cmd
}

// verification is all that verify reports.
type verification struct {
	OK bool `json:"ok"`
	// Members is 0 unless a bundle was checked. One with Damage is checked no further.
	Members int          `json:"members,omitempty"`
	Damage  []bag.Damage `json:"damage,omitempty"`
	pipeline.Verification
	NotRun []untrusted `json:"not_run,omitempty"`
}

// untrusted is what --trust would let a stage do.
type untrusted struct {
	Stage     string   `json:"stage"`
	Run       string   `json:"run"`
	Shell     string   `json:"shell"`
	Tools     []string `json:"tools,omitempty"`
	Variables []string `json:"variables,omitempty"`
}

func (f *verifyFlags) run(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("jobs") && f.Jobs < 1 {
		return problem.Errorf("-j must be at least 1").Hintf("leave it out to use every processor")
	}
	name, verify := folder(args), f.experiment
	if bag.IsZip(name) || bag.IsUnpacked(name) {
		verify = f.bundle
	}
	v := &verification{Verification: pipeline.Verification{Findings: []pipeline.Finding{}}}
	err := verify(cmd.Context(), name, v)
	if err != nil {
		return err
	}
	if f.json {
		err = printJSON(cmd.OutOrStdout(), v)
	} else {
		err = printVerification(cmd.OutOrStdout(), name, v, f.VerifyOptions)
	}
	if err == nil && !v.OK {
		return errNo
	}
	return err
}

func (f *verifyFlags) bundle(ctx context.Context, name string, v *verification) error {
	b, err := bag.Open(ctx, name)
	if err != nil {
		return err
	}
	defer b.Close()
	if v.Members, v.Damage = b.Members, b.Damage; len(b.Damage) > 0 {
		return nil
	}
	return b.Explain(f.experiment(ctx, b.Payload(), v))
}

func (f *verifyFlags) experiment(ctx context.Context, dir string, v *verification) error {
	e, err := open([]string{dir}, nil)
	if err != nil {
		return err
	}
	display := newProgress(os.Stderr, func() {})
	f.Observer = display
	found, err := e.Verify(ctx, f.VerifyOptions)
	display.close()
	if err != nil {
		return err
	}
	v.Verification, v.OK = *found, found.OK()
	for _, stage := range found.Untrusted {
		v.NotRun = append(v.NotRun, describeUntrusted(stage))
	}
	return nil
}

func describeUntrusted(stage *spec.Stage) untrusted {
	c := stage.Command
	u := untrusted{Stage: stage.Name, Run: c.Run, Shell: c.Shell}
	for _, tool := range c.Tools {
		u.Tools = append(u.Tools, tool.Value)
	}
	u.Variables = append(append(u.Variables, c.Env...), c.Pass...)
	return u
}
