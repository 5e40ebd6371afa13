//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

const (
	duckDBName    = "DuckDB"
	dataTableName = "data.table"
	trialGroups   = 8
)

// tableJob is one analysis of trials.csv, as each program is asked for it. The
// peers print CSV whose columns have the names that wug gives them.
type tableJob struct {
	stage, params string
	sql, r        string
	// output is the file in which wug answers.
	output string
}

const (
	summarySQL = `select "group", avg(rt) as mean, stddev_samp(rt) as sd, count(rt) as n from 'trials.csv' group by 1`
	summaryR   = `d <- fread("trials.csv", select = c("group", "rt"))[, .(mean = mean(rt), sd = sd(rt), n = .N), keyby = group]`
)

var (
	summariseJob = tableJob{"summarise", "{tables: {t: {y: rt, by: group}}}", summarySQL + " order by 1", summaryR, "t.csv"}
	ttestJob     = tableJob{
		"ttest", "{tables: {t: {y: rt, between: group, reference: g0}}}",
		`with s as (` + summarySQL + `) select a."group", a.mean, (a.mean - b.mean) / sqrt(a.sd^2 / a.n + b.sd^2 / b.n) as t
		from s a, s b where b."group" = 'g0' and a."group" != 'g0' order by 1`,
		summaryR + `; b <- d[1]; d <- d[-1, .(group, mean, t = (mean - b$mean) / sqrt(sd^2 / n + b$sd^2 / b$n))]`, "t.csv",
	}
	// The peers only work out what the figure shows, and draw nothing.
	plotJob = tableJob{"plot", "{figures: {t: {mark: point, x: group, y: rt}}}", summariseJob.sql, summaryR, "t.svg"}
)

// tableComparisons times the analysis stages from an empty store, so that wug's
// time includes hashing the file.
func (b *bench) tableComparisons() (all []comparison) {
	small, large := &trials{bench: b, rows: b.scaled(5_000_000)}, &trials{bench: b, rows: b.scaled(50_000_000)}
	for _, job := range []tableJob{summariseJob, ttestJob, plotJob} {
		all = append(all, comparison{
			title: job.stage + " on 5 million rows", clock: wallTime, memory: true,
			sides: small.sides(job), target: within(duckDBName, 1).andUnderMB(150),
		})
	}
	smaller := small.sides(summariseJob)[0]
	smaller.name = "5 million rows"
	sides := append(large.sides(summariseJob), smaller)
	for i := range sides {
		sides[i].slow = true
	}
	inLine := inLineWith(smaller.name, 10)
	inLine.text = "time and memory per row within 1.25x"
	return append(all, comparison{title: "summarise on 50 million rows", clock: wallTime, memory: true, sides: sides, target: inLine})
}

func (t target) andUnderMB(limit int64) target {
	return target{fmt.Sprintf("%s, and under %d MB", t.text, limit), t.peer, func(wug, peer result) (string, bool) {
		reached, met := t.judge(wug, peer)
		return reached, met && wug.peakBytes < limit*1e6
	}}
}

// trials is a folder with trials.csv, which is written when first needed.
type trials struct {
	*bench
	rows int
	dir  string
}

func (t *trials) write() (err error) {
	if t.dir != "" {
		return nil
	}
	if t.dir, err = os.MkdirTemp(t.scratch, "trials"); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(t.dir, "trials.csv"))
	if err != nil {
		return err
	}
	w, r := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(w, "participant,group,trial,rt")
	for i := range t.rows {
		fmt.Fprintf(w, "p%d,g%d,%d,%.4f\n", i/1000, i%trialGroups, i%1000, 200+float64(10*(i%trialGroups))+700*r.Float64())
	}
	return errors.Join(w.Flush(), file.Sync(), file.Close())
}

// sides returns wug and then the peers, whose answers must agree with its table.
func (t *trials) sides(job tableJob) []side {
	var answer []byte
	peer := func(name string, args ...string) side {
		return side{name: name, run: func() (sample, error) {
			if name == dataTableName && exec.Command("Rscript", "-e", "library(data.table)").Run() != nil {
				return sample{}, exec.ErrNotFound
			}
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Dir = t.dir
			got, err := timeCommand(cmd)
			if err != nil || filepath.Ext(job.output) != ".csv" {
				return got, err
			}
			return got, checkAgreement(answer, got.stdout)
		}}
	}
	return []side{
		{name: "wug", run: func() (got sample, err error) {
			if got, err = t.runWug(job); err == nil {
				answer, err = os.ReadFile(filepath.Join(t.dir, "results", "s", job.output))
			}
			return got, err
		}},
		peer(duckDBName, "duckdb", "-csv", "-c", job.sql),
		peer(dataTableName, "Rscript", "-e", "library(data.table); setDTthreads(0); "+job.r+"; fwrite(d)"),
	}
}

func (t *trials) runWug(job tableJob) (sample, error) {
	if err := t.write(); err != nil {
		return sample{}, err
	}
	// A folder of its own keeps wug from remembering the file's digest.
	fresh, err := os.MkdirTemp(t.scratch, "trials")
	if err != nil {
		return sample{}, err
	}
	if err := os.Rename(filepath.Join(t.dir, "trials.csv"), filepath.Join(fresh, "trials.csv")); err != nil {
		return sample{}, err
	}
	t.dir = fresh
	experiment := fmt.Appendf(nil, "stages:\n  s: {uses: %s, inputs: [trials.csv], params: %s}\n", job.stage, job.params)
	if err := os.WriteFile(filepath.Join(t.dir, "experiment.yaml"), experiment, 0o666); err != nil {
		return sample{}, err
	}
	return (&project{dir: t.dir}).time([]string{t.wug, "run"}, 0)
}

// checkAgreement holds each cell of a peer's table against the same one of wug's.
func checkAgreement(wug, peer []byte) error {
	ours, ourErr := csv.NewReader(bytes.NewReader(wug)).ReadAll()
	theirs, theirErr := csv.NewReader(bytes.NewReader(peer)).ReadAll()
	differ := fmt.Errorf("the answers differ:\n%s%s", wug, peer)
	if ourErr != nil || theirErr != nil || len(ours) < 2 || len(ours) != len(theirs) {
		return differ
	}
	for column, name := range theirs[0] {
		own := slices.Index(ours[0], name)
		for row := range theirs {
			if own < 0 || !cellsAgree(ours[row][own], theirs[row][column]) {
				return differ
			}
		}
	}
	return nil
}

func cellsAgree(a, b string) bool {
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	return a == b || xErr == nil && yErr == nil && math.Abs(x-y) <= 1e-8*math.Abs(x)
}
