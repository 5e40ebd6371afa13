package summarise

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage/stagetest"
)

func BenchmarkManyGroups(b *testing.B) {
	const groups = 200_000
	data := []byte("id,y\n")
	for row := range 2 * groups {
		data = fmt.Appendf(data, "p%d,%.3f\n", row*7919%groups, float64(row%9973)/7)
	}
	in := fstest.MapFS{"d.csv": {Data: data}}
	b.ReportAllocs()
	for b.Loop() {
		if r := stagetest.Run(b.Context(), Stage(), "tables: {x: {y: y, by: id}}", in); r.Err != nil {
			b.Fatal(r.Err)
		}
	}
}
