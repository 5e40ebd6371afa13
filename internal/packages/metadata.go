package packages

import (
	"io"
	"os"
	"strings"
)

// open opens a regular file. A pipe of the same name would block for ever.
func open(path string) (file *os.File, size int64, ok bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, false
	}
	file, err = os.Open(path)
	return file, info.Size(), err == nil
}

// text returns a file's contents, or nothing if it cannot be read.
func text(path string) string {
	file, size, ok := open(path)
	if !ok {
		return ""
	}
	defer file.Close()
	var all strings.Builder
	all.Grow(int(size))
	if _, err := io.CopyBuffer(&all, io.LimitReader(file, size), make([]byte, min(size+1, 32<<10))); err != nil {
		return ""
	}
	return strings.TrimPrefix(all.String(), "\ufeff")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// names returns the names in a folder, or those that could be read.
func names(dir string) []string {
	entries, _ := os.ReadDir(dir)
	all := make([]string, len(entries))
	for i, entry := range entries {
		all[i] = entry.Name()
	}
	return all
}

// fields reads the "Name: value" lines before the first empty line, a form that
// Python's METADATA, R's DESCRIPTION and dpkg's status share. An indented line
// continues a value. The names are returned in lower case. net/textproto would
// reject R's names, such as Authors@R.
func fields(paragraph string) map[string]string {
	all := map[string]string{}
	var name string
	for line := range strings.Lines(paragraph) {
		value := strings.TrimSpace(line)
		switch {
		case line[0] == ' ' || line[0] == '\t':
			all[name] = strings.TrimSpace(all[name] + "\n" + value)
		case value == "":
			return all
		default:
			name, value, _ = strings.Cut(value, ":")
			name = strings.ToLower(name)
			all[name] = strings.TrimSpace(value)
		}
	}
	return all
}
