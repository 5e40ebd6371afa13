package graphview

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// diagram is a graph as boxes and arrows, which every drawn format starts from.
// Arrows point from a box to a later one.
type diagram struct {
	boxes  []box
	arrows []arrow
}

type box struct {
	lines []string
	// gathers are the axes that any arrow into the box gathers.
	gathers []string
	isFile  bool
}

type arrow struct {
	from, to int
	label    string
	gathers  bool
}

func (g *Graph) diagram() diagram {
	var d diagram
	stages, files := map[string]int{}, map[string]int{}
	for _, s := range g.Stages {
		var arrows []arrow
		for _, group := range s.fileGroups() {
			key := strings.Join(group.paths, "\x00")
			if _, drawn := files[key]; !drawn {
				files[key] = len(d.boxes)
				d.boxes = append(d.boxes, box{lines: []string{group.label}, isFile: true})
			}
			arrows = append(arrows, arrow{from: files[key]})
		}
		var gathers []string
		for _, input := range s.Inputs {
			arrows = append(arrows, arrow{from: stages[input.Stage], label: input.label(), gathers: len(input.Gathers) > 0})
			gathers = append(gathers, input.Gathers...)
		}
		for _, a := range arrows {
			a.to = len(d.boxes)
			d.arrows = append(d.arrows, a)
		}
		slices.Sort(gathers)
		stages[s.Name] = len(d.boxes)
		d.boxes = append(d.boxes, box{lines: append([]string{s.Name, s.Uses}, s.size()...), gathers: slices.Compact(gathers)})
	}
	return d
}

// mostFiles is how many labels the files of one stage may take.
const mostFiles = 4

// fileGroup is one or more of the user's files under one label.
type fileGroup struct {
	label string
	paths []string
}

// fileGroups labels the stage's files. Those in the folders of an axis go by their folders.
func (s *Stage) fileGroups() []fileGroup {
	var loose, inFolders []string
	folders := map[string]bool{}
	for _, file := range s.Files {
		dir := path.Dir(file)
		for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
			if _, ok := slices.BinarySearch(s.Folders, dir); ok {
				break
			}
		}
		if dir == "." || dir == "/" {
			loose = append(loose, file)
		} else {
			folders[dir], inFolders = true, append(inFolders, file)
		}
	}
	groups := groupFiles(loose)
	if names := slices.Sorted(maps.Keys(folders)); len(names) == 1 {
		groups = append(groups, fileGroup{quoteControls(names[0] + "/"), inFolders})
	} else if len(names) > 1 {
		groups = append(groups, fileGroup{quoteControls(fmt.Sprintf("%s/ … (%d folders)", names[0], len(names))), inFolders})
	}
	return groups
}

// groupFiles labels sorted paths. If they are many, it folds each folder into one
// label, and then the last labels into one.
func groupFiles(paths []string) []fileGroup {
	var groups []fileGroup
	for rest := paths; len(rest) > 0; {
		n, label := 1, rest[0]
		if folder, _, nested := strings.Cut(rest[0], "/"); nested && len(paths) > mostFiles {
			for n < len(rest) && strings.HasPrefix(rest[n], folder+"/") {
				n++
				label = fmt.Sprintf("%s/ (%d files)", folder, n)
			}
		}
		if len(groups) == mostFiles-1 && n < len(rest) {
			n, label = len(rest), fmt.Sprintf("%d other files", len(rest))
		}
		groups, rest = append(groups, fileGroup{quoteControls(label), rest[:n]}), rest[n:]
	}
	return groups
}

// quoteControls quotes a text that holds a line break or another control character.
func quoteControls(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
