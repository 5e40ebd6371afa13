package page

import (
	"bufio"
	"io"
	"os"
	"strings"

	"github.com/wug/wug/internal/target"
)

// Recognise returns a target.Kind's test for an earlier page, of this or any older
// wug. isKind looks for markup, which no text of the user's can be: that is escaped.
func Recognise(isKind func(text string) bool) func(path string) error {
	return func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		// The head alone turns away a huge file of data.
		const headSize = 1024
		r := bufio.NewReader(file)
		head, _ := r.Peek(headSize) // a short file has a short head
		if !strings.HasPrefix(string(head), "<!doctype html>") || !strings.Contains(string(head), `<meta name="generator" content="wug">`) {
			return target.ErrOther
		}
		text, err := io.ReadAll(r)
		if err == nil && !isKind(string(text)) {
			return target.ErrOther
		}
		return err
	}
}
