package pipeline

import (
	"cmp"
	"context"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/artifacts/remote"
)

// Seek finds the experiment's keys stage by stage, and hands fetch those whose results
// are not here. fetch is to bring what it can into the store. Seek runs no command.
func (e *Experiment) Seek(ctx context.Context, fetch func([]Wanted) error) (found *Found, err error) {
	r, err := e.resolve(ctx, nil)
	if err != nil {
		return nil, err
	}
	found = &Found{}
	if found.UncheckedTools, err = r.askToolsIfTrusted(ctx); err != nil {
		return nil, err
	}
	isHere := map[*node]bool{}
	for ready := r.take(ctx); len(ready) > 0; ready = r.take(ctx) {
		var keys []Wanted
		var absent []*node
		for _, n := range ready {
			switch {
			case !r.keyIfFree(n):
				r.release(n, n.dropped)
			case r.lookUp(ctx, n) == Stale:
				absent, keys = append(absent, n), append(keys, Wanted{n.entry().Key, r.chooser(ctx, n, r.Store)})
			default:
				isHere[n] = true
				r.release(n, true)
			}
		}
		if err := fetch(keys); err != nil {
			return nil, err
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
	for _, n := range r.live() {
		if found.Tasks++; isHere[n] {
			found.Here++
		} else {
			found.Lacking = append(found.Lacking, n.ID)
		}
	}
	for _, pending := range r.pending() {
		found.Lacking = append(found.Lacking, pending.Stage)
	}
	return found, cmp.Or(r.fault, ctx.Err())
}

// Found is how far a Seek got.
type Found struct {
	Tasks, Here int
	// Lacking are the tasks that have no result here even now, and the stages whose tasks are not known.
	Lacking []string
	// UncheckedTools are as in a Status.
	UncheckedTools []string
}

// Wanted is a key whose result is not here, with the way to pick among a remote's.
type Wanted struct {
	Key    artifacts.Key
	Choose remote.Choose
}
