package diff

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/cells"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// The kinds of setting that are not those of a ledger.Change.
const (
	axisKind  = "axis"
	stageKind = "stage"
	cellKind  = "cell"
	tasksKind = "tasks"
	// rowsKind is the cells of an axis that a built-in stage gathers, which are known only by their digest.
	rowsKind = "rows"
)

// settings compares what the sides ask for, whether or not it has been run.
func (c *comparer) settings() []Setting {
	settings := []Setting{}
	if len(c.a.Plan) == 0 || len(c.b.Plan) == 0 {
		return settings
	}
	oldAxes, newAxes := axesOf(c.a.Plan), axesOf(c.b.Plan)
	settings = append(settings, c.axisSettings(oldAxes, newAxes)...)
	changedCells, subsets := c.cellSettings(), c.subsetSettings(oldAxes, newAxes)
	oldStages, newStages := recipesOf(c.a.Plan), recipesOf(c.b.Plan)
	for _, name := range c.order(c.a.Tasks, c.b.Tasks, c.a.Plan, c.b.Plan).names {
		old, now := oldStages[name], newStages[name]
		if (old == nil) != (now == nil) {
			settings = append(settings, Setting{Kind: stageKind, Name: name, State: stateOf(old != nil, now != nil)})
			continue
		}
		var common []Setting
		for _, a := range old {
			for _, b := range now {
				common = appendSettings(common, name, ledger.RecipeChanges(&ledger.Entry{Recipe: a}, &ledger.Entry{Recipe: b}))
			}
		}
		settings = append(settings, slices.Concat(common, changedCells[name], subsets[name])...)
	}
	return c.withholdSettings(settings)
}

// codeAndTools names the code and tools that differ in the stages that differ first.
// They do not make two sides different, but may explain why their results are.
func (c *comparer) codeAndTools(stages []Stage) (settings []Setting) {
	oldStages, newStages := recipesOf(fromManifest(c.a.Tasks)), recipesOf(fromManifest(c.b.Tasks))
	for _, s := range stages {
		old, now := oldStages[s.Name], newStages[s.Name]
		if s.First && old != nil && now != nil {
			settings = appendSettings(settings, s.Name, ledger.MachineChanges(old[0], now[0]))
		}
	}
	return c.withholdSettings(settings)
}

// fromManifest returns the entries that know their code and tools, as a lock's do not.
func fromManifest(tasks ledger.Ledger) ledger.Ledger {
	tasks = maps.Clone(tasks)
	maps.DeleteFunc(tasks, func(_ string, e *ledger.Entry) bool { return e.Key == artifacts.Key{} })
	return tasks
}

func appendSettings(settings []Setting, stage string, changes []ledger.Change) []Setting {
	for _, change := range changes {
		s := Setting{Kind: string(change.Kind), Name: stage + "." + change.Name, State: stateOf(change.Old != "", change.New != "")}
		switch change.Kind {
		case ledger.Param, ledger.Command:
			s.Old, s.New = change.Old, change.New
		case ledger.Env:
			if axis, ok := strings.CutPrefix(change.Name, ledger.CellsPrefix); ok {
				s.Kind, s.Name = rowsKind, stage+"."+axis
			}
		case ledger.Code:
			s.Name = stage
		}
		if !slices.ContainsFunc(settings, s.equal) {
			settings = append(settings, s)
		}
	}
	return settings
}

func (s Setting) equal(o Setting) bool { return reflect.DeepEqual(s, o) }

// recipesOf returns the recipes of each stage. A ledger has several for one
// only after a run that stopped part-way.
func recipesOf(tasks ledger.Ledger) map[string][]*ledger.Recipe {
	recipes := map[string][]*ledger.Recipe{}
	for _, id := range sortedKeys(tasks) {
		r := tasks[id].Recipe
		same := func(o *ledger.Recipe) bool { return o == r || o.SameCommand(r) && slices.Equal(o.Params, r.Params) }
		if !slices.ContainsFunc(recipes[r.Stage], same) {
			recipes[r.Stage] = append(recipes[r.Stage], r)
		}
	}
	return recipes
}

func axesOf(tasks ledger.Ledger) map[string]map[string]bool {
	axes := map[string]map[string]bool{}
	for id := range tasks {
		for _, axis := range ledger.Axes(id) {
			if axes[axis.Name] == nil {
				axes[axis.Name] = map[string]bool{}
			}
			axes[axis.Name][axis.Value] = true
		}
	}
	return axes
}

// spell writes sorted values as an experiment file would, with ranges.
func spell(values []string) string {
	parts := fold.Ranges(values, 2)
	if len(parts) > 1 {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return strings.Join(parts, "")
}

// String describes the setting's change in one line, however long.
func (s Setting) String() string {
	subject := s.Name
	switch s.Kind {
	case axisKind, stageKind, string(ledger.Env), string(ledger.Tool):
		subject = s.Kind + " " + subject
	case string(ledger.Code):
		subject = "the code of " + subject
	case rowsKind:
		stage, axis, _ := strings.Cut(subject, ".")
		subject = "the rows of " + axis + " that " + stage + " gathers"
	case tasksKind:
		return "tasks of " + subject + " " + string(s.State) + ": " + s.Scope()
	}
	if scope := s.Scope(); scope != "" {
		subject += " (" + scope + ")"
	}
	switch brief := s.Brief(); {
	case brief.Old != s.Old:
		return subject + ": " + strings.Trim(brief.New+"; "+brief.Old, "; ")
	case s.Old+s.New == "":
		return subject + " " + string(s.State)
	case s.State == cells.Changed:
		return subject + ": " + s.Old + " -> " + s.New
	}
	return subject + " " + string(s.State) + ": " + s.Old + s.New
}
