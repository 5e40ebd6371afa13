package plot

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage/stagetest"
)

func TestUnitDrawsTheMeansOfUnits(t *testing.T) {
	r := stagetest.Run(t.Context(), Stage(), `
figures:
  units: {data: rows.csv, mark: band, x: x, y: y, unit: seed}
  means: {data: means.csv, mark: band, x: x, y: y}
  rows: {data: rows.csv, mark: band, x: x, y: y}`, fstest.MapFS{
		"rows.csv":  {Data: []byte("seed,x,y\n1,1,0\n2,1,5\n1,2,4\n1,1,2\n2,2,6\n2,2,8\n1,1,4\n")},
		"means.csv": {Data: []byte("x,y\n1,2\n1,5\n2,4\n2,7\n")},
	})
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	if units := r.Files["units.svg"]; !bytes.Equal(units, r.Files["means.svg"]) || bytes.Equal(units, r.Files["rows.svg"]) {
		t.Error("the figure with a unit is not that of each seed's mean")
	}
}

func TestDoubtsAreNoted(t *testing.T) {
	r := stagetest.Run(t.Context(), Stage(), `figures: {f: {mark: bar, x: group, y: y}}`,
		fstest.MapFS{"a.csv": {Data: []byte("group,y\nControl,1\ncontrol,2\nTotal,3\n")}})
	if r.Err != nil || len(r.Notes) != 2 || !strings.Contains(r.Notes[0], `"Control" and "control"`) || !strings.Contains(r.Notes[1], `"Total"`) {
		t.Errorf("got notes %q, error %v", r.Notes, r.Err)
	}
}
