package table

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/internal/csvfile"
)

func TestFileOverTheLimitIsRefused(t *testing.T) {
	dir := t.TempDir()
	sparse := must(os.Create(filepath.Join(dir, "big.csv")))
	defer sparse.Close()
	if err := sparse.Truncate(csvfile.MaxSize + 1); err != nil {
		t.Fatal(err)
	}
	_, err := NewLoader(os.DirFS(dir)).Load(Source{})
	checkProblem(t, err, "big.csv", "over the limit of 4 GiB", "split it")
}
