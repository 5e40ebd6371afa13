package plot

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage/stagetest"
)

func TestExamplesOfTheGuideAreDrawn(t *testing.T) {
	in := fstest.MapFS{
		"evaluate/scores.csv": {Data: []byte("group,selftrained,untrained\nmove,0.5,0.1\ndraw,0.6,0.2\nmake,0.7,0.3\n")},
		"confusion.csv":       {Data: []byte("actual,inferred,share\nverb,verb,1\nnoun,noun,0.9\nnoun,verb,0.1\n")},
		"effects.csv":         {Data: []byte("model,mean,low,high\nfull,3,2,4\n")},
		"trials.csv":          {Data: []byte("participant,condition,task,age,rt\n1,a,t,20,400\n1,b,t,20,450\n2,a,t,30,500\n2,b,t,30,580\n")},
	}
	for i := range 8 {
		name := fmt.Sprintf("train/hidden=%d/learning_rate=0.%d/seed=%d/curve.csv", 10+i/4, 1+i/2%2, i%2)
		in[name] = &fstest.MapFile{Data: fmt.Appendf(nil, "epoch,set,accuracy\n0,test_trained,0\n350,test_trained,0.%d\n", i)}
	}
	guide, err := os.ReadFile("../../../docs/plot.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(guide, -1)
	if len(examples) == 0 {
		t.Fatal("the guide has no examples")
	}
	for _, example := range examples {
		node, err := yamlfile.Parse("plot.md", example[1])
		if err != nil {
			t.Fatal(err)
		}
		if whole := node.Get("stages").Get("figures").Get("params").Get("figures"); whole != nil {
			node = whole
		}
		r := stagetest.Run(t.Context(), Stage(), "figures: "+node.JSON(), in)
		if r.Err != nil || len(r.Notes) > 0 || len(r.Files) != 3*len(node.Entries) {
			t.Errorf("%s\ngave %d files, error %v, notes %s", example[1], len(r.Files), r.Err, strings.Join(r.Notes, "; "))
		}
	}
}
