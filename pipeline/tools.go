package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/executor"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/results"
)

// toolUse is one tool of one stage.
type toolUse struct {
	stage *Stage
	tool  yamlfile.At[string]
}

// call is the same for two uses that would run the same thing.
func (u toolUse) call() string {
	c := u.stage.Command
	return fmt.Sprintf("%q %q %q %q\n", c.Shell, u.tool.Value, c.Env, c.Pass)
}

// toolUses lists the tools of some stages.
func toolUses(stages []*Stage) []toolUse {
	var uses []toolUse
	for _, stage := range stages {
		if stage.Command != nil {
			for _, tool := range stage.Command.Tools {
				uses = append(uses, toolUse{stage, tool})
			}
		}
	}
	return uses
}

func (in *inputs) addTool(u toolUse, digest string) {
	recipe := in.recipes[u.stage]
	recipe.Tools = append(recipe.Tools, ledger.Pair{Name: u.tool.Value, Value: digest})
}

// askTools runs each distinct tool once, and completes the recipes.
func (in *inputs) askTools(ctx context.Context, stages []*Stage) error {
	uses := toolUses(stages)
	var distinct []toolUse
	position := map[string]int{}
	for _, u := range uses {
		if _, seen := position[u.call()]; !seen {
			position[u.call()], distinct = len(distinct), append(distinct, u)
		}
	}
	var launcher executor.Launcher
	defer launcher.Close()
	digests := make([]artifacts.Digest, len(distinct))
	err := parallel.For(ctx, len(distinct), func(i int) (err error) {
		u := distinct[i]
		if digests[i], err = launcher.AskTool(ctx, u.stage.Command, u.tool.Value, in.Dir); err != nil {
			return problem.WithHint(fmt.Errorf("%s: the tool `%s` failed: %w", u.tool.Place, u.tool.Value, err), "install it, or correct the tools of %s", u.stage.Name)
		}
		return nil
	})
	for _, u := range uses {
		in.addTool(u, digests[position[u.call()]].String())
	}
	return err
}

// askToolsIfTrusted is askTools in a folder that this user has run. In another,
// it takes each tool's digest from the manifest, and returns the tools.
func (in *inputs) askToolsIfTrusted(ctx context.Context) (unchecked []string, err error) {
	uses := toolUses(in.neededStages())
	if len(uses) == 0 {
		return nil, nil
	}
	if path, want, err := in.trustMark(); err == nil {
		if have, _ := os.ReadFile(path); bytes.Equal(have, want) {
			return nil, in.askTools(ctx, in.neededStages())
		}
	}
	for _, u := range uses {
		in.addTool(u, in.lastToolDigest(u))
		unchecked = append(unchecked, u.tool.Value)
	}
	slices.Sort(unchecked)
	return slices.Compact(unchecked), nil
}

func (in *inputs) lastToolDigest(u toolUse) string {
	for _, last := range in.results.Manifest.Sorted() {
		if last.Stage == u.stage.Name {
			if i := slices.IndexFunc(last.Tools, func(p ledger.Pair) bool { return p.Name == u.tool.Value }); i >= 0 {
				return last.Tools[i].Value
			}
		}
	}
	return artifacts.Digest{}.String()
}

// trustTools notes that this user has run the folder with its present tools.
func (e *Experiment) trustTools() {
	if len(toolUses(e.Stages)) == 0 {
		return
	}
	if path, want, err := e.trustMark(); err == nil {
		if have, _ := os.ReadFile(path); !bytes.Equal(have, want) {
			_ = safefile.ReplaceUnsynced(path, want) // without it, status says that it left the tools unchecked
		}
	}
}

// trustMark returns the file that says so, and its text. It lives with the user
// and not in the store, which may have come with the folder.
func (e *Experiment) trustMark() (path string, text []byte, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", nil, err
	}
	identity, err := results.Identity(e.Path(layout.ResultsName))
	text = []byte(identity + "\n")
	for _, u := range toolUses(e.Stages) {
		text = append(text, u.call()...)
	}
	return filepath.Join(cache, "wug", "trusted", artifacts.Sum([]byte(e.Dir)).String()), text, err
}
