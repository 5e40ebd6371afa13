package spec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/stage"
)

// DefaultShell stops at the first line, or part of a pipe, that fails.
const DefaultShell = "bash -euo pipefail -c"

// Command is what a stage with "run" does. Its lists are sorted.
type Command struct {
	Run, Shell string
	// ShellWords is Shell as arguments.
	ShellWords []string
	// Outputs must be written, and Optional may be.
	Outputs, Optional []string
	Tools             []yamlfile.At[string]
	Env, Pass         []string
	// Unwatched is set by watch: false.
	Unwatched bool
	// Variables are the parameters that no axis sets, as the command's environment has them.
	Variables []ledger.Pair

	params []ledger.Pair
}

func readCommand(node *yamlfile.Node, keys *StageKeys, defaults Settings) (c *Command, err error) {
	// An empty list, which decodes like an absent one, overrides a default too.
	list := func(key string, own, fallback []yamlfile.At[string]) []yamlfile.At[string] {
		if _, value := Section(node, key); value != nil {
			return own
		}
		return fallback
	}
	shell := cmp.Or(keys.Shell.Value, defaults.Shell.Value, DefaultShell)
	c = &Command{Run: strings.TrimSpace(keys.Run.Value), Shell: shell, Tools: slices.Clone(list("tools", keys.Tools, defaults.Tools))}
	if watch := cmp.Or(keys.Watch, defaults.Watch); watch != nil {
		c.Unwatched = !*watch
	}
	slices.SortFunc(c.Tools, func(a, b yamlfile.At[string]) int { return cmp.Compare(a.Value, b.Value) })
	c.Tools = slices.CompactFunc(c.Tools, func(a, b yamlfile.At[string]) bool { return a.Value == b.Value })
	if c.ShellWords, err = shellquote.Split(shell); err != nil || len(c.ShellWords) < 2 {
		return nil, cmp.Or(keys.Shell.Place, defaults.Shell.Place).Errorf("the shell %q cannot be handed a command", shell).
			Hintf("give a program and the option by which it takes one, as in %s", DefaultShell)
	}
	if strings.Contains(c.Run, "\x00") {
		return nil, keys.Run.Errorf("the command holds a NUL character").Hintf("remove it")
	}
	if c.Env, err = variableNames(list("env", keys.Env, defaults.Env)); err != nil {
		return nil, err
	}
	if c.Pass, err = variableNames(list("pass", keys.Pass, defaults.Pass)); err != nil {
		return nil, err
	}
	if _, outputs := Section(node, "outputs"); (outputs == nil || outputs.Kind == yamlfile.Null) && keys.Optional == nil {
		return nil, keys.Run.Errorf("the command has no outputs, so all that it writes would be thrown away").
			Hintf("add outputs: [FILE], or outputs: [] if it only checks something")
	}
	if c.Outputs, err = outputPatterns(keys.Outputs); err != nil {
		return nil, err
	}
	c.Optional, err = outputPatterns(keys.Optional)
	c.Outputs = slices.DeleteFunc(c.Outputs, func(pattern string) bool { return slices.Contains(c.Optional, pattern) })
	return c, err
}

// Writes lists all the outputs, as a key and a lock have them.
func (c *Command) Writes() []string {
	writes := slices.Clip(c.Outputs)
	for _, pattern := range c.Optional {
		writes = append(writes, "/optional/"+pattern) // no output starts with a slash
	}
	return writes
}

func outputPatterns(declared []yamlfile.At[string]) ([]string, error) {
	var patterns []string
	byFold := map[string]string{}
	for _, output := range declared {
		pattern := path.Clean(output.Value)
		if err := filename.Check(pattern); err != nil && output.Value != "." {
			return nil, problem.At(output.Place, err)
		}
		switch other, seen := byFold[filename.Fold(pattern)]; {
		case !seen:
			byFold[filename.Fold(pattern)], patterns = pattern, append(patterns, pattern)
		case other != pattern:
			return nil, problem.At(output.Place, filename.Collision(other, pattern))
		}
	}
	slices.Sort(patterns)
	return patterns, nil
}

func variableNames(declared []yamlfile.At[string]) ([]string, error) {
	var names []string
	for _, name := range declared {
		if !stage.IsName(name.Value) || strings.HasPrefix(name.Value, "WUG_") {
			first, _, _ := strings.Cut(name.Value, "=") // the rest may be a secret
			return nil, name.Errorf("%q is not the name of a variable to let in", first).
				Hintf("give the name alone, with no $ or value; a fixed value belongs under params")
		}
		names = append(names, name.Value)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// readParams checks that the parameters can be environment variables, and records them.
func (c *Command) readParams(params []yamlfile.Entry) error {
	for _, p := range params {
		if !stage.IsName(p.Key.Text) {
			return badName(p.Key, "a command's parameter, which becomes an environment variable")
		}
		if err := c.checkVariable(p.Key.Text); err != nil {
			return problem.At(p.Key.Place, err)
		}
		if strings.Contains(p.Value.Text, "\x00") {
			return p.Value.Errorf("%s holds a NUL character, which no environment variable can", p.Key.Text).Hintf("put it in an input file")
		}
		c.params = append(c.params, ledger.Pair{Name: p.Key.Text, Value: p.Value.JSON()})
		c.Variables = append(c.Variables, ledger.Pair{Name: p.Key.Text, Value: VariableText(p.Value)})
	}
	ledger.SortPairs(c.params)
	ledger.SortPairs(c.Variables)
	return nil
}

// VariableText returns a value as an environment variable has it: a text as it
// is, nothing for null, and all else as JSON.
func VariableText(n *yamlfile.Node) string {
	switch n.Kind {
	case yamlfile.String:
		return n.Text
	case yamlfile.Null:
		return ""
	}
	return n.JSON()
}

// reserved are the variables that wug or bash sets, or that decide which code runs.
const reserved = " PATH HOME TZ LANG LANGUAGE SOURCE_DATE_EPOCH TMPDIR GIT_CEILING_DIRECTORIES VECLIB_MAXIMUM_THREADS" +
	" _ BASH BASHOPTS BASHPID CDPATH DIRSTACK ENV EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GLOBIGNORE GROUPS HISTCMD IFS" +
	" LINENO OLDPWD OPTARG OPTERR OPTIND PIPESTATUS PPID PS1 PS2 PS4 PWD RANDOM SECONDS SHELL SHELLOPTS SHLVL SRANDOM UID "

func (c *Command) checkVariable(name string) error {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	switch {
	case strings.HasSuffix(name, "_NUM_THREADS"):
		return problem.Errorf("%s cannot be a parameter: wug sets it", name).Hintf("write resources: {threads: N}")
	case strings.Contains(reserved, " "+name+" ") || slices.ContainsFunc([]string{"WUG_", "LC_", "LD_", "DYLD_", "BASH_"}, hasPrefix):
		return problem.Errorf("%s cannot be a parameter: it would replace the environment variable of that name", name).
			Hintf("choose another name, such as %s", strings.ToLower(name)+"_value")
	case slices.Contains(c.Env, name) || slices.Contains(c.Pass, name):
		return problem.Errorf("%s is both a parameter and a variable that is let in", name).Hintf("keep one of the two")
	}
	return nil
}
