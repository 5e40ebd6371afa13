package pipeline

import (
	"context"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/ledger"
)

// Seek finds the experiment's keys stage by stage, and hands fetch those of each stage
// whose results are not here. fetch is to bring what it can into the store. Seek
// runs no command, and returns the tools that it left unchecked, as Status does.
// The tasks that it returns have no result here, even now.
func (e *Experiment) Seek(ctx context.Context, fetch func([]artifacts.Key) error) (lacking []*Task, uncheckedTools []string, err error) {
	s, err := e.survey(ctx, slices.Repeat([]bool{true}, len(e.Spec.Stages)))
	if err != nil {
		return nil, nil, err
	}
	if uncheckedTools, err = s.askToolsIfTrusted(ctx); err != nil {
		return nil, nil, err
	}
	f := forecast{survey: s, blocked: map[*group]bool{}}
	for _, stage := range e.Spec.Stages {
		var keys []artifacts.Key
		var absent []*Task
		for _, t := range e.byStage[stage.Index] {
			if entry, isHere := f.find(ctx, t); !isHere {
				if absent = append(absent, t); entry != nil {
					keys = append(keys, entry.Key)
				}
			}
		}
		if err := fetch(keys); err != nil {
			return nil, nil, err
		}
		for _, t := range absent {
			if entry, isHere := f.find(ctx, t); !isHere {
				lacking = append(lacking, t)
				f.presume(t, entry)
			}
		}
	}
	return lacking, uncheckedTools, ctx.Err()
}

// find keys a task, and settles it if its result is here. The entry is nil if it cannot be keyed.
func (f *forecast) find(ctx context.Context, t *Task) (entry *ledger.Entry, isHere bool) {
	if slices.ContainsFunc(t.needs, func(g *group) bool { return f.blocked[g] }) {
		return nil, false
	}
	job, err := f.keyed(t)
	if err != nil {
		return nil, false // a run says why
	}
	if isHere = f.lookUp(ctx, t, job) != Stale; isHere {
		f.settled[t.index] = job.Entry
	}
	return job.Entry, isHere
}

// presume takes a task without a result to give what the lock says, so that those
// after a private stage, say, can be keyed. Failing that, it blocks them.
func (f *forecast) presume(t *Task, entry *ledger.Entry) {
	if entry != nil {
		if old := f.locked(t, entry); old != nil && old.SameWork(entry) {
			f.settled[t.index] = old
			return
		}
	}
	for _, g := range t.feeds {
		f.blocked[g] = true
	}
}
