package pipeline

import (
	"context"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/artifacts/remote"
)

// Seek finds the experiment's keys stage by stage, and hands fetch those whose results
// are not here. fetch is to bring what it can into the store. Seek runs no command, and
// returns the tools that it left unchecked, as Status does. The tasks that it returns
// have no result here, even now.
func (e *Experiment) Seek(ctx context.Context, fetch func([]Wanted) error) (lacking []*Task, uncheckedTools []string, err error) {
	r, err := e.resolve(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	if uncheckedTools, err = r.askToolsIfTrusted(ctx); err != nil {
		return nil, nil, err
	}
	isHere := map[*node]bool{}
	for len(r.ready) > 0 {
		var keys []Wanted
		var absent []*node
		for _, n := range r.take() {
			switch {
			case !r.keyIfFree(n):
				r.release(n, false)
			case r.lookUp(ctx, n) == Stale:
				absent, keys = append(absent, n), append(keys, Wanted{n.entry().Key, r.chooser(ctx, n, r.Store)})
			default:
				isHere[n] = true
				r.release(n, true)
			}
		}
		if err := fetch(keys); err != nil {
			return nil, nil, err
		}
		for _, n := range absent {
			isHere[n] = r.lookUp(ctx, n) != Stale
			// Taking the lock's word lets the tasks after a private stage, say, be keyed.
			presumed := !isHere[n] && r.isLocked(n)
			if presumed {
				n.entry().Outputs = r.lock[n.ID].Outputs
			}
			r.release(n, isHere[n] || presumed)
		}
	}
	for _, n := range r.nodes {
		if !isHere[n] {
			lacking = append(lacking, n.Task)
		}
	}
	return lacking, uncheckedTools, ctx.Err()
}

// Wanted is a key whose result is not here, with the way to pick among a remote's.
type Wanted struct {
	Key    artifacts.Key
	Choose remote.Choose
}
