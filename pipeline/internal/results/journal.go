package results

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/safefile"
)

// written is a file that wug once put in the folder.
type written struct {
	name   string // below the folder
	digest artifacts.Digest
}

// journal lists the files of a run before they are placed. The manifest is
// written only at the end, and after a kill they would otherwise pass for the user's.
type journal struct {
	path string
	mu   sync.Mutex
	file *os.File
}

// read returns what killed runs listed.
func (j *journal) read() []written {
	data, _ := os.ReadFile(j.path) // there is usually none
	return parseWritten(data)
}

func (w written) appendTo(text []byte) []byte { return fmt.Appendf(text, "%s %q\n", w.digest, w.name) }

// parseWritten passes over any other line, such as one that was cut short.
func parseWritten(data []byte) []written {
	var files []written
	for line := range strings.Lines(string(data)) {
		digest, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, err := strconv.Unquote(quoted)
		w := written{name: name}
		if err == nil && filename.Check(name) == nil && w.digest.UnmarshalText([]byte(digest)) == nil {
			files = append(files, w)
		}
	}
	return files
}

func (j *journal) add(files []written) (err error) {
	if len(files) == 0 {
		return nil
	}
	text := []byte("\n") // ends a line that a kill cut short
	for _, f := range files {
		text = f.appendTo(text)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, safefile.Mode(false)); err != nil {
			return err
		}
	}
	_, err = j.file.Write(text)
	return err
}

func (j *journal) close() error {
	if j.file == nil {
		return nil
	}
	return j.file.Close()
}
