package ledger

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/wug/wug/internal/fold"
)

// FuzzParseLock holds that a lock which parses can be reported, compared and written again.
func FuzzParseLock(f *testing.F) {
	digest := strings.Repeat("ab", 32)
	const head = "wug lock 1\nstage a\n"
	sample := head + "run \"x\\ny\"\nwrites o\nenv " + digest + " A\nparam p {\"k\":{\"v\":[1]}}\ninput\n" + digest + " 1 x f\n" +
		"task a/seed=1\nparam seed 1\ninput b\n" + digest + " 2 - b/g\noutput\n" + digest + " 3 - o\ntask a/seed=2\n"
	known, err := ParseLock("lock", []byte(sample))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add(head + "param p {oops\ntask a\n")
	f.Add(head + "param p \"\xff\"\ntask a\n")
	f.Fuzz(func(t *testing.T, text string) {
		lock, err := ParseLock("lock", []byte(text))
		if err != nil {
			return
		}
		var ids []string
		for id, entry := range lock {
			ids = append(ids, id)
			if _, err := json.Marshal(entry.ParamsJSON()); err != nil {
				t.Fatal(err)
			}
			for _, p := range entry.AllParams() {
				Outline(p, "k")
			}
			other := known["a/seed=1"]
			for _, c := range append(RecipeChanges(entry, other), InputChanges(Source, other, entry)...) {
				_ = c.String()
			}
		}
		fold.Tasks(ids)
		written := lock.Lock()
		again, err := ParseLock("lock", written)
		if err != nil || !bytes.Equal(again.Lock(), written) {
			t.Fatalf("it does not read back (%v):\n%s", err, written)
		}
	})
}
