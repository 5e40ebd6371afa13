package executor

import (
	"os"
	"testing"
)

func TestAFolderThatCannotBeClearedFailsNoTask(t *testing.T) {
	w := newLocal(t)
	spoilt, err := w.takeScratch(nil)
	must(t, err)
	spoilt.copies["earlier"] = inputCopy{}
	w.idle = append(w.idle, spoilt)
	must(t, os.Remove(spoilt.path(".")))

	s, err := w.takeScratch(nil)
	must(t, err)
	if entries, err := os.ReadDir(s.path(".")); err != nil || len(entries) > 0 {
		t.Errorf("got %v, %v; want an empty work folder", entries, err)
	}
}
