package cli

import (
	"encoding/json"
	"io"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"
)

// commandLine returns what to type to run a command on the experiment in dir.
func commandLine(command, dir string, flags ...string) string {
	words := []string{"wug", command}
	if dir != "." {
		words = append(words, dir)
	}
	return shellquote.Join(append(words, flags...)...)
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

// brief rounds a duration to what a person would say.
func brief(d time.Duration) string {
	switch {
	case d < time.Second:
		return max(d, time.Millisecond).Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
