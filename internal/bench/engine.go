//go:build unix

package main

import "time"

// tool is a workflow engine, and how it is asked for each job.
type tool struct {
	// name is also the argument of peers.sh.
	name string
	// slow has the tool run only once in each row.
	slow                 bool
	run, status, restore []string
	// params holds the title, and trained the results of train.
	params, trained string
}

var (
	makeTool = tool{name: "make", run: []string{"make", "-s"}, status: []string{"make", "-s", "-n"}, params: "params.yaml"}

	snakemakeTool = tool{name: "snakemake", slow: true, params: "params.yaml",
		run: []string{"snakemake", "--cores", "1", "--quiet"}, status: []string{"snakemake", "--cores", "1", "--dry-run"}}

	targetsTool = tool{name: "targets", slow: true, params: "params.yaml",
		run:    []string{"Rscript", "-e", `targets::tar_make(reporter = "silent", callr_function = NULL)`},
		status: []string{"Rscript", "-e", `targets::tar_outdated(reporter = "silent", callr_function = NULL)`}}

	dvcTool = tool{name: "dvc", slow: true, params: "params.yaml", trained: "out/train",
		run: []string{"dvc", "repro", "-q"}, restore: []string{"dvc", "checkout", "-q"}}
)

func (b *bench) wugTool() tool {
	run := []string{b.wug, "run", "-j", "1"}
	return tool{name: "wug", run: run, status: []string{b.wug, "status"}, restore: run, params: "experiment.yaml", trained: "results/train"}
}

// engineComparisons times the pipeline of peers.sh. Rows of one size share their
// projects. DVC sits out at 2,000 tasks, where its first run would outlast all the rest.
func (b *bench) engineComparisons() []comparison {
	projects := func(n int, tools ...tool) (all []*project) {
		for _, t := range tools {
			all = append(all, &project{tool: t, label: t.name, tasks: b.scaled(n), scratch: b.scratch})
		}
		return all
	}
	large := projects(2000, b.wugTool(), makeTool, snakemakeTool, targetsTool)
	small := projects(200, b.wugTool(), dvcTool, makeTool, snakemakeTool, targetsTool)
	return []comparison{
		engineRow("cold, 2,000 commands, one at a time", large, (*project).cold, within(makeTool.name, 3)),
		engineRow("nothing to do, 2,000 tasks", large, (*project).nothingToDo, within(makeTool.name, 4)),
		engineRow("`status`, 2,000 tasks", large, (*project).askStatus, within(makeTool.name, 4)),
		engineRow("one late parameter changed, 200 tasks", small, (*project).changeTitle, within(makeTool.name, 2)),
		engineRow("restore 200 deleted results", small[:2], (*project).restoreResults, asFastAs(dvcTool.name, 20)),
	}
}

// sweepComparisons holds wug against itself, on all cores.
func (b *bench) sweepComparisons() []comparison {
	sweep := func(shape, label string, tasks int) *project {
		return &project{tool: tool{name: shape, slow: true, run: []string{b.wug, "run"}}, label: label, tasks: b.scaled(tasks), scratch: b.scratch}
	}
	small, large := sweep("sweep", "at 20,000:", 20_000), sweep("sweep", "wug", 100_000)
	inLine := inLineWith(small.label, float64(large.tasks)/float64(small.tasks))
	rows := sweepRows("100,000 tasks", large, small, inLine, inLine.andUnder(3*time.Second))
	ranged := sweep("sweep", "from a range:", 100_000)
	asRange := inLineWith(ranged.label, 1)
	rows = append(rows, sweepRows("100,000 tasks from a sheet", sweep("sheet", "wug", 100_000), ranged, asRange, asRange)...)
	return append(rows, sweepRows("100,000 tasks from a stage", sweep("decided", "wug", 100_000), ranged, asRange, asRange)...)
}

func sweepRows(what string, wug, beside *project, whenCold, whenIdle target) []comparison {
	cold := engineRow("cold, "+what, []*project{wug, beside}, (*project).cold, whenCold)
	idle := engineRow("nothing to do, "+what, []*project{wug, beside}, (*project).nothingToDo, whenIdle)
	cold.memory, idle.memory = true, true
	for i := range idle.sides {
		idle.sides[i].slow = false
	}
	return []comparison{cold, idle}
}

func engineRow(title string, projects []*project, job func(*project) (sample, error), t target) comparison {
	c := comparison{title: title, clock: wallTime, target: t}
	for _, p := range projects {
		c.sides = append(c.sides, side{p.label, p.slow, func() (sample, error) { return job(p) }})
	}
	return c
}
