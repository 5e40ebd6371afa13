package pipeline

import (
	"context"
	"maps"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/publish"
)

// publish brings each folder under publish up to date with the settled tasks or, with
// no session, says what that would do. Only results that the lock records are copied.
func (r *resolver) publish(ctx context.Context, session *artifacts.Session, areLocked bool) (reports []Copies) {
	if len(r.Publish) == 0 {
		return nil
	}
	// The rule knows each task as it has settled, or else as it last ran.
	tasks := maps.Clone(r.results.Manifest)
	source := publish.Source{Folder: r.Folder, Stamps: r.stamps, Settled: map[string][]*Entry{}, Waiting: map[string]bool{}}
	for _, s := range r.neededStages() {
		_, known := r.Tasks[s]
		source.Settled[s.Name], source.Waiting[s.Name] = nil, !known || !r.Needed.HasAll(s)
	}
	for _, n := range r.live() {
		if name := n.Stage.Name; n.settled {
			tasks[n.ID], source.Settled[name] = n.entry(), append(source.Settled[name], n.entry())
		} else {
			source.Waiting[name] = true
		}
	}
	source.Rule = privacy.New(r.privacy(ctx, []Ledger{tasks}))
	for _, destination := range r.Publish {
		if !areLocked {
			reports = append(reports, Copies{Folder: destination.Shown, Problem: "the results do not match the lock"})
			continue
		}
		copies := publish.Foresee(ctx, source, destination)
		if session != nil {
			copies.Apply(ctx, session)
		}
		reports = append(reports, copies.Report)
	}
	return reports
}
