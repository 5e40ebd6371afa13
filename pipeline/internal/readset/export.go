package readset

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Exporter makes sets fit to leave the machine. The zero value withholds no file.
type Exporter struct {
	// Withheld reports whether even the name and digest of a file must stay.
	Withheld func(Item) bool
	done     map[*Set]*Set
}

// Export drops every absolute path, and the machine. What had no other anchor, or is
// withheld, can then be checked nowhere, so that its task runs again for whoever gets it.
func (e *Exporter) Export(sets Sets) (exported Sets) {
	for _, s := range sets {
		if e.done[s] == nil {
			if e.done == nil {
				e.done = map[*Set]*Set{}
			}
			e.done[s] = e.export(s)
		}
		exported = append(exported, e.done[s])
	}
	return exported
}

func (e *Exporter) export(s *Set) *Set {
	home, _ := os.UserHomeDir() // "" is in no path
	var items []Item
	for item := range (Sets{s}).Items {
		namesUser := item.Package.Name == "" && item.From != System && slices.Contains(strings.Split(item.Path, "/"), filepath.Base(home))
		switch isLost := item.From == Elsewhere || namesUser; {
		case isLost && (item.Is == Missing || item.Filter == OnlyModules):
			continue
		case e.Withheld != nil && e.Withheld(item), isLost && (item.Is != File || namesUser):
			item = Item{Anchor: Anchor{From: Elsewhere}, Read: Read{Answer: Answer{Is: Unknown}}}
		case isLost:
			item.Path = path.Base(item.Path)
		}
		item.Dir = ""
		items = append(items, item)
	}
	return New(About{Partial: s.Partial, Modules: s.Modules}, items)
}
