package results

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// CopiesName is the manifest of a folder of copies. It goes into git with them,
// and so holds only names and digests.
const CopiesName = ".wug-published"

const ownerPrefix = "from "

// ReadCopies reads a folder of the user's that holds copies of results, and need
// not exist. Its manifest has an entry for each stage, with only ID and Outputs.
// The owner is the experiment that made them, as CloseCopies was told.
func ReadCopies(dir string) (folder *Folder, owner string) {
	folder = &Folder{Dir: dir, Manifest: ledger.Ledger{}, prefix: CopiesName}
	data, _ := os.ReadFile(folder.onDisk(CopiesName)) // without it, every file there is the user's
	for line := range strings.Lines(string(data)) {
		if quoted, ok := strings.CutPrefix(line, ownerPrefix); ok {
			owner, _ = strconv.Unquote(strings.TrimSpace(quoted))
		}
	}
	for _, file := range parseWritten(data) {
		stage, rest, ok := strings.Cut(file.name, "/")
		if !ok {
			continue
		}
		entry := cmp.Or(folder.Manifest[stage], &ledger.Entry{ID: stage})
		entry.Outputs = append(entry.Outputs, artifacts.File{Path: rest, Content: artifacts.Content{Digest: file.digest}})
		folder.Manifest[stage] = entry
	}
	return folder, owner
}

// CloseCopies is Close for a folder from ReadCopies.
func (w *Writer) CloseCopies(owner string) ([]Rescue, error) {
	safefile.Discard(w.own(incomingName))
	err := w.journal.close()
	text := fmt.Appendf(nil, "# The files that wug copied here, and may replace. Keep this file with them.\n%s%q\n", ownerPrefix, owner)
	next := w.next()
	for _, stage := range slices.Sorted(maps.Keys(next)) {
		for _, output := range next[stage].Outputs {
			text = written{stage + "/" + output.Path, output.Digest}.appendTo(text)
		}
	}
	var saveErr error
	if len(next) == 0 {
		_ = os.Remove(w.onDisk(CopiesName)) // if it stays, it lists files that are gone
	} else {
		saveErr = safefile.Replace(w.onDisk(CopiesName), text)
	}
	if saveErr == nil && !w.stray {
		_ = os.Remove(w.journal.path) // if it stays, the next run reads it to no effect
	}
	return w.rescued, errors.Join(err, saveErr)
}
