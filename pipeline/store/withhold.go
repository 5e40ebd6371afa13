package store

import (
	"context"
	"io"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/readset"
)

// withholdResults drops each result that has a withheld file: a record is of use only whole.
func withholdResults(rule *privacy.Rule, uploads []*upload, report *Report) []*upload {
	return slices.DeleteFunc(uploads, func(p *upload) bool {
		stage := p.task.Stage.Name
		isWithheld := func(f artifacts.File) bool { return rule.Result(stage, f.Content).Withheld() }
		if !rule.Stage(stage) && !slices.ContainsFunc(p.record.Outputs, isWithheld) {
			return false
		}
		report.Private = append(report.Private, p.task.ID)
		return true
	})
}

// withholdLogs has results travel without the logs that must stay. Even a push of
// what is private leaves those that may hold a password.
func withholdLogs(ctx context.Context, rule *privacy.Rule, store *artifacts.Store, uploads []*upload, options PushOptions, report *Report) {
	compare := !options.Private && rule.Any()
	for _, p := range uploads {
		if p.record.Log == (artifacts.Digest{}) {
			continue
		}
		stays := p.record.SecretLog || rule.Passes(p.task.Stage.Name)
		if !stays && compare {
			log := store.Open(ctx, p.record.Log)
			size, err := io.Copy(io.Discard, log)
			stays = log.Close() != nil || err != nil || rule.Bytes(artifacts.Content{Digest: p.record.Log, Size: size}).Withheld()
		}
		if stays {
			p.record.Log, report.WithoutLog = artifacts.Digest{}, append(report.WithoutLog, p.task.ID)
		}
	}
}

// exportReads has each record name its read sets as they may leave the machine.
func exportReads(ctx context.Context, rule *privacy.Rule, session *artifacts.Session, uploads []*upload, options PushOptions) error {
	exporter := readset.Exporter{Withheld: rule.Read}
	if options.Private {
		exporter.Withheld = nil
	}
	for _, p := range uploads {
		reads := exporter.Export(p.reads)
		if err := reads.Put(ctx, session); err != nil {
			return err
		}
		p.record.Reads = reads.Digests()
	}
	return nil
}
