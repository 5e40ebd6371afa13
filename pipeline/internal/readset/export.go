package readset

import (
	"os"
	"os/user"
	"path"
	"path/filepath"
	"regexp"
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
	hasUser := userPattern().MatchString
	var items []Item
	for item := range (Sets{s}).Items {
		if item.From == Elsewhere {
			item.Path = path.Base(item.Path)
		}
		// Below these anchors a package's paths are its authors' choice, whoever the user is.
		isPackaged := item.Package.Name != "" && (item.From == System || item.From == OnPath || strings.HasPrefix(item.From, Prefix))
		namesUser := !isPackaged && hasUser(strings.TrimPrefix(item.From, Prefix)+"/"+item.Path+"/"+item.Filter)
		switch isLost := item.From == Elsewhere || namesUser; {
		case isLost && (item.Is == Missing || item.Filter == OnlyModules):
			continue
		case e.Withheld != nil && e.Withheld(item), namesUser, isLost && item.Is != File:
			item = Item{Anchor: Anchor{From: Elsewhere}, Read: Read{Answer: Answer{Is: Unknown}}}
		}
		item.Dir = ""
		items = append(items, item)
	}
	return New(About{Partial: s.Partial, Modules: slices.DeleteFunc(slices.Clone(s.Modules), hasUser)}, items)
}

// userPattern matches a text that has the user's name, or the home folder's, as a word.
func userPattern() *regexp.Regexp {
	home, _ := os.UserHomeDir() // "" if there is none
	names := []string{filepath.Base(home)}
	if account, err := user.Current(); err == nil {
		names = append(names, account.Username)
	}
	words := []string{`\x00`} // which no path has
	for _, name := range names {
		// These are common words, and name nobody.
		if !slices.Contains([]string{"", ".", "/", "root", "home", "user"}, name) {
			words = append(words, regexp.QuoteMeta(name))
		}
	}
	return regexp.MustCompile(`(?:^|[^\pL\d])(?:` + strings.Join(words, "|") + `)(?:$|[^\pL\d])`)
}
