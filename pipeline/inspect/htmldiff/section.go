package htmldiff

import (
	"github.com/wug/wug/internal/cells"
	"github.com/wug/wug/internal/fold"
)

// section is the things of one kind that differ: some in full, and the rest by name.
type section[T any] struct {
	Full []T
	Rest listing
}

// choose shows the first items in full, and only a few of those that are alike.
func choose[Item, T any](items []Item, most int, show func(Item) T, name func(Item) entry) section[T] {
	var s section[T]
	shown := map[string]int{}
	for _, item := range items {
		e := name(item)
		if kind := fold.AnyTask(e.Name); len(s.Full) < most && shown[kind] < mostAlike {
			shown[kind]++
			s.Full = append(s.Full, show(item))
		} else {
			s.Rest.add(e)
		}
	}
	return s
}

// listing names files, with one entry for those that are alike.
type listing struct {
	Entries []*entry
	// More counts the files for which there was no room.
	More int

	alike map[entry]*entry
}

type entry struct {
	Name  string
	State cells.State
	Count int
}

func (l *listing) add(e entry) {
	kind := entry{Name: fold.AnyTask(e.Name), State: e.State}
	switch first := l.alike[kind]; {
	case first != nil:
		first.Name, first.Count = kind.Name, first.Count+1
	case len(l.Entries) == mostNames:
		l.More++
	default:
		if l.alike == nil {
			l.alike = map[entry]*entry{}
		}
		e.Count = 1
		l.alike[kind], l.Entries = &e, append(l.Entries, &e)
	}
}
