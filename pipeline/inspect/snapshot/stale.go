package snapshot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// noteStaleness says why the recorded tasks are not those of the plan. Results
// that are merely elsewhere, as they are for a git revision, are not stale.
func (r *reader) noteStaleness(ctx context.Context) {
	if len(r.Tasks) == 0 {
		r.Stale = true
		r.notef("has not been run")
		return
	}
	if causes := r.staleCauses(ctx); len(causes) > 0 {
		r.Stale = true
		r.notef("is stale: %s", few(causes))
	}
}

// staleCauses lists each cause once. Without a view, none is known.
func (r *reader) staleCauses(ctx context.Context) (causes []string) {
	if r.view == nil {
		return nil
	}
	seen := map[string]bool{}
	add := func(cause string) {
		if !seen[cause] {
			seen[cause], causes = true, append(causes, cause)
		}
	}
	for _, t := range r.view.Tasks {
		if r.Tasks[t.ID] == nil && r.Plan[t.ID] != nil {
			add(t.ID + " has not run")
		}
		if t.StaleInput {
			add(t.Stage.Name + ": " + t.Reason)
		}
		for _, c := range t.Causes {
			switch c.Kind {
			case ledger.Output: // examineResults reports these
			case ledger.Upstream:
				add(olderThanInputs(t.Stage.Name))
			default:
				add(t.Stage.Name + ": " + c.String())
			}
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(r.Tasks), filename.Compare) {
		if r.Plan[id] == nil {
			add(id + " is no longer a task")
		}
	}
	for _, t := range r.view.Outdated(ctx, r.Tasks) {
		add(olderThanInputs(t.Stage.Name))
	}
	return causes
}

func olderThanInputs(stage string) string { return stage + " is older than its inputs" }

// few joins the first items, and counts the rest.
func few(items []string) string {
	const most = 2
	if len(items) <= most {
		return strings.Join(items, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
}
