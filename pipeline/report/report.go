// Package report writes an experiment's results as one offline page for its
// readers: figures and tables, parameters, the graph of stages, and digests. It
// knows no stage by name, and tells what a result is from its files. It imports
// pipeline, its sub-packages and page.
package report

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/wug/wug/internal/page"
	"github.com/wug/wug/internal/target"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/spec"
)

var (
	//go:embed report.html
	body string
	//go:embed report.css
	style string
)

// Kind is a report on the disk. That of a bundle is none, since the bundle would be damaged without it.
var Kind = target.Kind{Name: "a report", Earlier: page.Recognise(func(text string) bool {
	return strings.Contains(text, "<h2>Digests</h2>") && !strings.Contains(text, `<section id="verify">`)
})}

// Options say whom a report is for.
type Options struct {
	// Anonymous leaves out the authors.
	Anonymous bool
	// Bundled is for a page at the top of a bundle: it links to the files under
	// data/, and says how to verify them.
	Bundled bool
	// Version is that of wug.
	Version string
	// Rule says what to withhold, if that is more than the experiment alone does.
	Rule *privacy.Rule
}

// view is all that the page shows.
type view struct {
	Options
	spec.About
	OffLock bool
	gallery
	Axes    []setting
	Stages  []stageView
	Graph   template.HTML
	Digests digests
}

// Write writes the page, and refuses results that are not current. The same
// results give the same bytes, in any folder and on any machine.
func Write(ctx context.Context, w io.Writer, e *pipeline.Experiment, status *pipeline.Status, options Options) error {
	if err := refuseStale(status); err != nil {
		return err
	}
	rule := options.Rule
	if rule == nil {
		rule = privacy.New(e.PrivacyFacts(ctx, status.Entries()))
	}
	v := view{
		Options: options,
		About:   e.Spec.About,
		OffLock: status.Lock.State != pipeline.LockMatches,
		gallery: newGallery(ctx, gather(e, status, rule)),
		Axes:    axes(e.Spec, rule),
		Stages:  stages(status, rule),
		Graph:   drawGraph(e.Spec, status, rule),
		Digests: newDigests(status, rule),
	}
	if options.Anonymous {
		v.Authors = nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return page.Page{
		Title: cmp.Or(v.Title, "Results of an experiment"),
		Body:  body,
		Data:  v,
		Style: template.CSS(style),
		Funcs: template.FuncMap{
			"count": func(n int, noun string) string { return english.Plural(n, noun, "") },
			"ext":   func(name string) string { return path.Ext(name)[1:] },
			"link":  options.link,
		},
	}.Write(w)
}

// link returns the address of a file of the experiment's folder, or "" if the
// page travels alone.
func (o Options) link(name string) string {
	if !o.Bundled {
		return ""
	}
	return (&url.URL{Path: spec.PayloadName + "/" + name}).EscapedPath()
}

func refuseStale(status *pipeline.Status) error {
	for _, t := range status.Tasks {
		if t.State != pipeline.Current {
			return fmt.Errorf("the results are not current for %d of %s, beginning with %s\nhint: wug status says why, and wug run makes them",
				len(status.Tasks)-status.Count(pipeline.Current), english.Plural(len(status.Tasks), "task", ""), t.ID)
		}
	}
	return nil
}
