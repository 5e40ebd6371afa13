package pins

import (
	"os"
	"testing"
	"time"
)

func TestIdentityStaysWithTheFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.Mkdir("study", 0o777))
	first := Identity("study")
	must(os.Chtimes("study", time.Time{}, time.Unix(1e9, 0)))
	must(os.Rename("study", "moved"))
	must(os.Mkdir("study", 0o777))
	if moved, second := Identity("moved"), Identity("study"); moved != first || second == first {
		t.Errorf("the folder was %s and is %s; a new one in its place is %s", first, moved, second)
	}
}
