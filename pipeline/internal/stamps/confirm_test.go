package stamps

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/artifacts"
)

func TestALearntStampTravelsAndFallsToAnEdit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	write := func(text string) Stamp {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		stamp, err := Of(path)
		if err != nil || Settle(t.Context(), []Stamp{stamp}) != nil {
			t.Fatal(err)
		}
		return stamp
	}
	here, first, want := New(), write("one"), artifacts.Sum([]byte("one"))
	if got, err := here.Learn(t.Context(), path, first); err != nil || got != want {
		t.Fatalf("learnt %v, %v", got, err)
	}
	there := Parse(here.Extract([]string{path}))
	if _, ok := there.Recent(path, want); ok {
		t.Error("a stamp is recent before this process has seen it")
	}
	if got, ok := there.Known(path, first); !ok || got != want {
		t.Errorf("another process knows %v, %v", got, ok)
	}
	if _, ok := there.Known(path, write("two")); ok {
		t.Error("an edit of the same size kept the stamp")
	}
}
