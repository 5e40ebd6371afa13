package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/cells"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// axisValues has the set of each axis's values.
type axisValues = map[string]map[string]bool

// axisSettings lists the axes whose values differ.
func (c *comparer) axisSettings(oldAxes, newAxes axisValues) (settings []Setting) {
	for _, name := range sortedKeys(oldAxes, newAxes) {
		old, now := oldAxes[name], newAxes[name]
		if maps.Equal(old, now) {
			continue
		}
		settings = append(settings, Setting{
			Kind: axisKind, Name: name, State: stateOf(old != nil, now != nil), Old: spell(sortedKeys(old)), New: spell(sortedKeys(now)),
			Added:     slices.DeleteFunc(sortedKeys(now), func(v string) bool { return old[v] }),
			Removed:   slices.DeleteFunc(sortedKeys(old), func(v string) bool { return now[v] }),
			DecidedBy: c.b.Deciders[name],
		})
	}
	return settings
}

// cellSettings lists, by stage, the parameters that rows set differently for tasks that both sides
// have. Tasks with the same change share a setting.
func (c *comparer) cellSettings() map[string][]Setting {
	type change struct {
		stage string
		ledger.Change
	}
	var order []change
	tasks := map[change][]string{}
	for _, id := range sortedKeys(c.b.Plan) {
		old, now := c.a.Plan[id], c.b.Plan[id]
		if old == nil || slices.Equal(old.AxisParams, now.AxisParams) {
			continue
		}
		for _, changed := range ledger.RecipeChanges(cellsOf(old), cellsOf(now)) {
			key := change{now.Stage, changed}
			if tasks[key] == nil {
				order = append(order, key)
			}
			tasks[key] = append(tasks[key], id)
		}
	}
	settings := map[string][]Setting{}
	for _, key := range order {
		settings[key.stage] = append(settings[key.stage], Setting{
			Kind: cellKind, Name: key.stage + "." + key.Name, State: stateOf(key.Old != "", key.New != ""), Old: key.Old, New: key.New, Tasks: tasks[key],
		})
	}
	return settings
}

// cellsOf returns an entry that has only the parameters which a task's rows gave it.
func cellsOf(e *ledger.Entry) *ledger.Entry {
	return &ledger.Entry{Recipe: &ledger.Recipe{Params: e.Cells()}}
}

// subsetSettings lists, by stage, the tasks that one side lacks although both have all their values:
// those that only or except chose differently, that dropped out, or that another task decided.
func (c *comparer) subsetSettings(oldAxes, newAxes axisValues) map[string][]Setting {
	settings := map[string][]Setting{}
	if !c.a.Planned || !c.b.Planned {
		return settings
	}
	add := func(having, lacking ledger.Ledger, values axisValues, state cells.State) {
		shapes := map[string]bool{}
		for id := range lacking {
			shapes[fold.AnyTask(id+"/")] = true
		}
		ids := slices.DeleteFunc(sortedKeys(having), func(id string) bool {
			isNew := func(axis ledger.Pair) bool { return !values[axis.Name][axis.Value] }
			return lacking[id] != nil || !shapes[fold.AnyTask(id+"/")] || slices.ContainsFunc(ledger.Axes(id), isNew)
		})
		for _, tasks := range fold.Group(ids, stageOf) {
			stage := stageOf(tasks[0])
			settings[stage] = append(settings[stage], Setting{Kind: tasksKind, Name: stage, State: state, Tasks: tasks})
		}
	}
	add(c.b.Plan, c.a.Plan, oldAxes, cells.Added)
	add(c.a.Plan, c.b.Plan, newAxes, cells.Removed)
	return settings
}

// Scope says in a few words which tasks a setting is for, or which stage decided it. It is "" for most.
func (s Setting) Scope() string {
	if s.DecidedBy != "" {
		return "decided by " + s.DecidedBy
	}
	if s.Tasks == nil {
		return ""
	}
	return fold.Tasks(s.Tasks)
}

// Brief returns an axis's setting with only the values that one side lacks, if those would be lost among the others.
func (s Setting) Brief() Setting {
	const longest = 60
	if s.Kind == axisKind && s.State == cells.Changed && len(s.Old)+len(s.New) > longest {
		s.Old, s.New = labelled("removed", s.Removed), labelled("added", s.Added)
	}
	return s
}

func labelled(label string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return label + " " + strings.Join(fold.Ranges(values, 3), ", ")
}
