package ttest

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage/stagetest"
)

func BenchmarkPairManyIDs(b *testing.B) {
	const ids = 500_000
	data := []byte("id,session,y\n")
	for row := range 2 * ids {
		data = fmt.Appendf(data, "p%d,s%d,%.3f\n", row*7919%ids, row/ids, float64(row%9973)/7)
	}
	in := fstest.MapFS{"d.csv": {Data: data}}
	b.ReportAllocs()
	for b.Loop() {
		if r := stagetest.Run(b.Context(), Stage(), "tables: {x: {y: y, between: session, id: id}}", in); r.Err != nil {
			b.Fatal(r.Err)
		}
	}
}
