package published_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/pipeline/stage/stagetest"
	"github.com/wug/wug/stages/analysis/published"
)

const gainClaims = `tolerance: 1
sources:
- source: Table 1
  data: tables/gain.csv
  values:
  - {claim: after, published: 3.0, where: {group: a}, column: after}
  - {claim: before, published: 0.0, where: {group: a}, column: before}
  - {claim: too high, published: 9.0, where: {group: b}, column: after}
  conclusions:
  - {claim: helps, where: {group: a}, holds: [t > 0, p < 0.05]}
  - {claim: small, where: {group: b}, holds: [after < 2]}
  - claim: best
    cells: {a: {where: {group: a}, column: after}, b: {where: {group: b}, column: after}}
    holds: [b > 0, b > a]
`

const gainTables = "tables: {gain: {paired: [after, before], by: group}}"

// gains has a seed whose group a gains each amount, all but exactly. Only the
// first seed has a group b.
func gains(claims string, amounts ...float64) fstest.MapFS {
	in := fstest.MapFS{"published.yaml": {Data: []byte(claims)}}
	for i, gain := range amounts {
		text := fmt.Sprintf("group,after,before\na,%v,1e-9\na,%v,1e-9\na,%v,1e-9\n", gain-0.125, gain, gain+0.125)
		if i == 0 {
			text += "b,1,0\n"
		}
		in[fmt.Sprintf("fit/seed=%d/trials.csv", i+8)] = &fstest.MapFile{Data: []byte(text)}
	}
	return in
}

// byClaim returns some columns of a table, with numbers rounded, for each claim.
func byClaim(t *testing.T, data []byte, columns ...string) map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]string{}
	for _, record := range records[1:] {
		cells := map[string]string{}
		for i, text := range record {
			if v, err := strconv.ParseFloat(text, 64); err == nil {
				text = strconv.FormatFloat(v, 'f', 2, 64)
			}
			cells[records[0][i]] = text
		}
		var picked []string
		for _, column := range columns {
			picked = append(picked, cells[column])
		}
		rows[cells["claim"]] = strings.Join(picked, "|")
	}
	return rows
}

func replicate(t *testing.T, params string, in fstest.MapFS) map[string][]byte {
	t.Helper()
	result := stagetest.Run(t.Context(), published.Replicate(), "{"+params+", "+gainTables+"}", in)
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	return result.Files
}

func TestEachUnitCountsOnce(t *testing.T) {
	// Pooled, the twelve rows give p = 0.03. The four seeds give 2 ± 3.182 * 2.944 / 2.
	files := replicate(t, "size: 4, reruns: 3", gains(gainClaims, 5, 3, 2, -2))
	want := map[string]string{
		"helps": "after - before|3.00|100.00|2.00|-2.68|6.68|differs|1.00|0.00",
		"small": "after|9.00|100.00|1.00|||agrees|1.00|",
		"best":  "b - a|6.00|100.00|-4.00|||differs|0.00|",
	}
	got := byClaim(t, files["conclusions.csv"], "effect", "published", "percentile", "ours", "low", "high", "verdict", "reached", "reversed")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff("rerun,units,reached\n1,8 9 10 11,2\n2,8 9 10 11,2\n3,8 9 10 11,2\n", string(files["reruns.csv"])); diff != "" {
		t.Error(diff)
	}
	if got := string(files["effects.csv"]); !strings.Contains(got, "8,Table 1,small,1\n9,Table 1,small,\n") {
		t.Errorf("effects.csv is\n%s", got)
	}
}

func TestRerunsDrawUnitsAlike(t *testing.T) {
	in := gains(gainClaims, 5, 3, 2, -2)
	files := replicate(t, "size: 1, reruns: 600", in)
	for _, c := range []struct {
		claim, column string
		want          float64
	}{{"helps", "reached", 0.75}, {"helps", "reversed", 0.25}, {"small", "reached", 0.25}} {
		got, err := strconv.ParseFloat(byClaim(t, files["conclusions.csv"], c.column)[c.claim], 64)
		if err != nil || math.Abs(got-c.want) > 0.06 { // over three standard errors
			t.Errorf("%s is %s in %v of reruns, want about %v", c.claim, c.column, got, c.want)
		}
	}
	want := map[string]string{
		"after":    "2.00|2.94|-2.00|5.00|agrees",
		"before":   "0.00|0.00|0.00|0.00|agrees", // 1e-9 prints as the paper's 0.0
		"too high": "1.00||1.00|1.00|differs",
	}
	if diff := cmp.Diff(want, byClaim(t, files["values.csv"], "ours", "sd", "lowest", "highest", "verdict")); diff != "" {
		t.Error(diff)
	}
	first := replicate(t, "size: 2, reruns: 20", in)
	if !cmp.Equal(first, replicate(t, "size: 2, reruns: 20", in)) {
		t.Error("one seed gave two results")
	}
	if cmp.Equal(first, replicate(t, "size: 2, reruns: 20, seed: 2", in)) {
		t.Error("two seeds gave the same reruns")
	}
}

func TestReplicateRefuses(t *testing.T) {
	const two = "{size: 1, tables: {gain: {paired: [after, before], by: group}, other: {paired: [after, before]}}}"
	for _, c := range []struct{ params, claims, want string }{
		{"{size: 3, " + gainTables + "}", gainClaims, "a rerun takes 3 values of seed, and the inputs have 2"},
		{"{size: 1, unit: subject, " + gainTables + "}", gainClaims, "values of subject, and the inputs have 0"},
		{"{size: 1, tables: {gain: {y: after, between: group}}}", gainClaims, "the table gain is not paired"},
		{"{size: 1, tables: {gain: {paired: [after, before], by: group, where: {group: b}}}}", gainClaims, "with only seed 9"},
		{two, strings.Replace(gainClaims, "gain.csv", "g*.csv", 1), "does not name one of the stage's tables"},
	} {
		err := stagetest.Run(t.Context(), published.Replicate(), c.params, gains(c.claims, 1, 2)).Err
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got the error %v, want one with %q", c.params, err, c.want)
		}
	}
}

// Each shipped experiment has its own files, so that it runs wherever it is copied.
func TestReplicationHasTheThesisFiles(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile("../../../experiments/tourigny2010" + name)
		if err != nil {
			t.Fatal(err)
		}
		text := regexp.MustCompile(`#.*`).ReplaceAllString(string(data), "")
		return strings.Join(strings.Fields(text), " ")
	}
	once := regexp.MustCompile(`\{form: "([^"]*)", copies: 8\}`).ReplaceAllString(read("-replication/choices/eight-copies.yaml"), "$1")
	for _, pair := range [][2]string{
		{read("/published.yaml"), read("-replication/published.yaml")},
		{read("/grammar.yaml"), read("-replication/grammar.yaml")},
		{read("/grammar.yaml"), once},
	} {
		if diff := cmp.Diff(pair[0], pair[1]); diff != "" {
			t.Error(diff)
		}
	}
}
