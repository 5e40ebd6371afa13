package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/wug/wug"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/inspect"
)

type verifyFlags struct{ pipeline.RecomputeOptions }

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
	flags.StringArrayVar(&f.Stages, "stage", nil, "check only this `STAGE`, or STAGE/AXIS=VALUE, from the recorded results of the others (repeatable)")
	flags.BoolVar(&f.Trust, "trust", false, "run the experiment's commands and tools, with your rights")
	addJobsFlag(cmd, &f.Jobs)
	return withJSON(cmd)
}

func (f *verifyFlags) run(cmd *cobra.Command, args []string) error {
	name := folder(args)
	v, err := f.verify(cmd.Context(), name)
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		err = printJSON(cmd.OutOrStdout(), v)
	} else {
		err = printVerification(cmd.OutOrStdout(), name, v, f.RecomputeOptions)
	}
	return answer(v.OK, err)
}

func (f *verifyFlags) verify(ctx context.Context, name string) (*inspect.Verification, error) {
	display := newProgress(os.Stderr, func() {})
	defer display.close()
	if f.Observer = display; inspect.IsBundle(name) {
		return inspect.VerifyBundle(ctx, name, pipeline.Config{Stages: wug.Stages()}, f.RecomputeOptions)
	}
	e, err := open([]string{name}, nil)
	if err != nil {
		return nil, err
	}
	return inspect.Verify(ctx, e, f.RecomputeOptions)
}
