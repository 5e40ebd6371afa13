package analysis_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/stagetest"
	"github.com/wug/wug/stages/analysis/plot"
	"github.com/wug/wug/stages/analysis/summarise"
	"github.com/wug/wug/stages/analysis/ttest"
)

func TestBaselinesAreNeitherPooledNorLost(t *testing.T) {
	in := fstest.MapFS{}
	for name, rows := range map[string]string{
		"guess/x.csv": "a,0,\nb,2,\n", "majority/x.csv": "a,3,1\n",
		"train/lr=1/seed=1/x.csv": "a,4,1\n", "train/lr=1/seed=2/x.csv": "b,6,2\n",
		"train/lr=2/seed=1/x.csv": "a,7,3\n", "train/lr=2/seed=2/x.csv": "b,9,4\n",
	} {
		in[name] = &fstest.MapFile{Data: []byte("set,y,z\n" + rows)}
	}
	const (
		both, one    = `data: "*/x.csv", `, `data: "[gt]*/x.csv", `
		pooled, lost = "would be pooled with", "its rows would be lost"
	)
	summary, test, figure := summarise.Stage(), ttest.Stage(), plot.Stage()
	for _, c := range []struct {
		stage *stage.Stage
		// want is part of the error, or else of a note or of the table.
		params, want string
		fails        bool
	}{
		{summary, both + "y: y, by: [file, lr], unit: seed", "\nguess/x.csv,,1,,1,,\nmajority/x.csv,,3,,1,,\ntrain/x.csv,1,5,", false},
		{summary, one + "y: y, by: lr", "\n,1,1.41", false},
		{summary, one + "y: y", "guess/x.csv: this file has no lr, and is pooled with train/", false},
		{summary, both + "y: y, by: lr", pooled + " majority/x.csv", true},
		{summary, one + "y: y, by: set, unit: seed", pooled, true},
		{summary, one + `y: y, where: {lr: [1, ""]}`, pooled, true},
		{summary, one + "y: lr", lost, true},
		{summary, one + "y: y, by: file, unit: set, reduce: last, along: seed", lost, true},
		{test, one + "y: y, between: file", "\ntrain/x.csv,guess/x.csv,6.5,1,4,2,", false},
		{test, one + `y: y, between: lr, order: [""]`, "\n2,,8,1,2,2,", false},
		{test, one + "y: z, between: lr", "is left with no value", true},
		{test, one + "y: y, between: file, by: lr", lost, true},
		{test, one + "y: y, between: set, by: lr", pooled, true},
		{test, one + "y: y, between: set, id: seed", pooled, true},
		{test, one + "y: y, between: file, id: seed", "no row has a partner", true},
		{figure, both + "mark: bar, x: file, y: y, unit: seed", ">guess/x.csv<", false},
		{figure, one + "mark: bar, x: set, y: y, unit: seed", pooled, true},
		{figure, one + "x: lr, y: y", lost, true},
		{figure, one + "mark: bar, x: set, y: y, color: lr", lost, true},
		{figure, one + "mark: bar, x: file, y: y, nth: {seed: 1}", lost, true},
	} {
		key := "tables"
		if c.stage == figure {
			key = "figures"
		}
		r := stagetest.Run(t.Context(), c.stage, key+": {t: {"+c.params+"}}", in)
		got := fmt.Sprint(r.Err, r.Notes, string(r.Files["t.csv"]), string(r.Files["t.svg"]))
		if (r.Err != nil) != c.fails || !strings.Contains(got, c.want) {
			t.Errorf("%s {%s}: got %.600s\nwant %q", c.stage.Name, c.params, got, c.want)
		}
	}
}
