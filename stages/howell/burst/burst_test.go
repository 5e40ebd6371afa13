package burst

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage/stagetest"
)

func TestBurst(t *testing.T) {
	// Lexical accuracy rises fastest at epoch 10, and prediction follows it 7 epochs later alone.
	in := fstest.MapFS{}
	for seed, other := range []float64{3, 1, 4, 2} {
		text := "epoch,task,accuracy\n"
		for epoch := 1; epoch <= 30; epoch++ {
			later := other
			if epoch == 17 {
				later = float64(seed)
			}
			text += fmt.Sprintf("%d,lexical,%g\n%[1]d,prediction,%[3]g\n", epoch, 50*math.Tanh(float64(epoch-10)/8)+float64(seed), later)
		}
		in[fmt.Sprintf("train/seed=%d/curve.csv", seed)] = &fstest.MapFile{Data: []byte(text)}
	}
	result := stagetest.Run(t.Context(), Stage(), "", in)
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	if got := string(result.Files["burst.md"]); !strings.Contains(got, "|    10 |   7 | 1.00 |   4 |") {
		t.Errorf("want epoch 10, lag 7, r 1 and 4 runs:\n%s", got)
	}
	if got := strings.Count(string(result.Files["lags.csv"]), "\n"); got != 22 {
		t.Errorf("lags.csv has %d lines, want a header and lags 0 to 20", got)
	}
}
