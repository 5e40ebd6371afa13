package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

// Stage is one stage of an experiment.
type Stage struct {
	Name string
	problem.Place
	// Index is the stage's position in Experiment.Stages.
	Index int
	// A stage either Uses code written in Go, or runs a Command.
	Uses      *stage.Stage
	Command   *Command
	Resources Resources
	// Private says that the stage's results enter a bundle as digests only.
	Private bool
	// Axes are those that the stage has one task for each combination of, sorted
	// by name. Each are those among them that the stage names itself.
	Axes, Each []*Axis
	// Upstream are the inputs that other stages write.
	Upstream []*Upstream
	// Sources are the experiment's own files that every task reads, sorted by path.
	Sources []Source

	keys    StageKeys
	leeways []Leeway
	params  []yamlfile.Entry
	// sets tells for each of Axes whether it sets a parameter.
	sets []bool
}

// Does names the stage's work in a few words: its built-in, or the start of its command.
func (s *Stage) Does() string {
	if s.Uses != nil {
		return s.Uses.Name
	}
	const longest = 32
	text := []rune("$ " + strings.Join(strings.Fields(s.Command.Run), " "))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}

// Batch returns the most tasks that the stage can do at once.
func (s *Stage) Batch() int {
	if s.Uses == nil {
		return 1
	}
	return s.Uses.Batch
}

// Tasks returns how many tasks the stage has, or some number above MostTasks.
func (s *Stage) Tasks() int {
	n := 1
	for _, a := range s.Axes {
		n = min(n*a.size, MostTasks+1)
	}
	return n
}

func (e *Experiment) readStages(file *File, known []*stage.Stage) error {
	declared, err := entries(file.Stages, "stages", "stages: {grammar: {uses: tourigny/grammar}}")
	switch {
	case err != nil:
		return err
	case len(declared) == 0:
		return problem.In(e.folder.Show(FileName)).Errorf("there are no stages").Hintf("see an example with: wug init")
	case len(declared) > MostStages:
		return file.Stages.Errorf("%d stages are more than the limit of %d", len(declared), MostStages).
			Hintf("give similar stages one name and an axis")
	}
	stages := make([]*Stage, len(declared))
	folders := filename.Tree{}
	for i, d := range declared {
		s := &Stage{Name: d.Key.Text, Place: d.Key.Place, Index: unvisited}
		if err := s.read(d.Value, file.Defaults, known); err != nil {
			return at(s.Place, err)
		}
		if _, err := folders.Add(s.Name); err != nil {
			return at(s.Place, err)
		}
		stages[i], e.byName[s.Name] = s, s
	}
	for _, s := range stages {
		if err := e.readInputs(s); err != nil {
			return err
		}
	}
	for _, s := range stages {
		if err := e.order(s, nil); err != nil {
			return err
		}
	}
	return e.spread()
}

func (s *Stage) read(node *yamlfile.Node, defaults Settings, known []*stage.Stage) (err error) {
	if err := stage.CheckName(s.Name); err != nil {
		return err
	}
	if err := yamlfile.Decode(node, &s.keys); err != nil {
		return err
	}
	if s.params, err = entries(s.keys.Params, "params", "params: {epochs: 100}"); err != nil {
		return err
	}
	if s.leeways, err = readLeeways(cmp.Or(s.keys.Compare, defaults.Compare)); err != nil {
		return err
	}
	s.Resources = s.keys.Resources.or(defaults.Resources)
	switch uses, run := s.keys.Uses.Value != "", strings.TrimSpace(s.keys.Run.Value) != ""; {
	case uses && run:
		return s.keys.Run.Errorf("stage %s has both uses and run", s.Name).Hintf("keep one of the two")
	case run:
		s.Command, err = readCommand(node, &s.keys, defaults)
		return err
	case !uses:
		return problem.Errorf("stage %s does not say what to run", s.Name).Hintf("add run: COMMAND, or uses: NAME for a built-in stage")
	}
	for _, key := range []string{"outputs", "tools", "env", "pass", "shell"} {
		if _, value := section(node, key); value != nil {
			return value.Errorf("%s is for a stage that runs a command, and %s uses a built-in one", key, s.Name).Hintf("remove it")
		}
	}
	s.Uses, err = Lookup(known, s.keys.Uses.Value)
	return at(s.keys.Uses.Place, err)
}

// NoBuiltin begins the error of Lookup.
const NoBuiltin = "there is no built-in stage"

// Lookup returns the stage that "uses: name" means.
func Lookup(known []*stage.Stage, name string) (*stage.Stage, error) {
	names := make([]string, len(known))
	for i, k := range known {
		if strings.EqualFold(k.Name, name) {
			return k, nil
		}
		names[i] = k.Name
	}
	return nil, problem.Errorf("%s %q", NoBuiltin, name).Suggest(name, names)
}

// A stage's Index is one of these until it has its place in the order.
const (
	unvisited = -1
	visiting  = -2
)

// order appends s to e.Stages, after all that it reads. readers led to s.
func (e *Experiment) order(s *Stage, readers []string) error {
	if s.Index != unvisited {
		return nil
	}
	s.Index, readers = visiting, append(readers, s.Name)
	for _, input := range s.Upstream {
		if input.Stage.Index == visiting {
			cycle := readers[slices.Index(readers, input.Stage.Name):]
			return input.Errorf("the stages form a cycle: %s reads %s", strings.Join(cycle, " reads "), cycle[0]).
				Hintf("remove one of these inputs; if a file or folder is meant, write ./%s", input.Stage.Name)
		}
		if err := e.order(input.Stage, readers); err != nil {
			return err
		}
	}
	s.Index, e.Stages = len(e.Stages), append(e.Stages, s)
	return nil
}

// spread gives each stage its axes: its own, plus its inputs', minus the gathered.
func (e *Experiment) spread() error {
	total := 0
	for _, s := range e.Stages {
		if err := e.inherit(s); err != nil {
			return err
		}
		if total += s.Tasks(); total > MostTasks {
			return s.Errorf("with stage %s, the experiment has more than the limit of %d tasks", s.Name, MostTasks).
				Hintf("use fewer values, or gather an axis")
		}
		if err := s.bindAxes(); err != nil {
			return err
		}
	}
	return e.spellRanges()
}

func (e *Experiment) inherit(s *Stage) error {
	var inherited, gathered []*Axis
	for _, input := range s.Upstream {
		inherited = append(inherited, input.Stage.Axes...)
	}
	for _, name := range s.keys.Each {
		axis, err := e.axis(name)
		if err != nil {
			return err
		}
		s.Each = append(s.Each, axis)
	}
	for _, name := range s.keys.Gather {
		axis, err := e.axis(name)
		switch {
		case err != nil:
			return err
		case slices.Contains(s.Each, axis):
			return name.Errorf("axis %s is under both each and gather", axis.Name).Hintf("keep one of the two")
		case !slices.Contains(inherited, axis):
			return name.Errorf("no input of %s has the axis %s to gather", s.Name, axis.Name).
				Hintf("remove it from gather, or add each: [%s] to a stage above", axis.Name)
		}
		gathered = append(gathered, axis)
	}
	all := slices.Compact(sortAxes(append(inherited, s.Each...)))
	s.Axes = slices.DeleteFunc(all, func(a *Axis) bool { return slices.Contains(gathered, a) })
	return nil
}
