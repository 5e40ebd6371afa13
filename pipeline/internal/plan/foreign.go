package plan

import (
	"path/filepath"
	"strings"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/layout"
)

// ForeignResult is a file in the results of another experiment.
type ForeignResult struct {
	// Dir is that experiment's absolute folder, and Name the file's path below results/.
	Dir, Name string
}

// resultFinder tells which of an input's files are results of other experiments.
type resultFinder struct {
	own string
	// targets has where each link on the way to those files leads.
	targets      map[string]string
	isExperiment map[string]bool
}

// newResultFinder returns nil in a bundle, which has copies of such files.
func (p *Plan) newResultFinder(links []string) *resultFinder {
	if p.Bundled != nil {
		return nil
	}
	f := &resultFinder{own: p.Dir, targets: map[string]string{}, isExperiment: map[string]bool{}}
	for _, link := range links {
		if target := realpath.Of(link); target != link {
			f.targets[link] = target
		}
	}
	return f
}

func (f *resultFinder) find(onDisk string) ForeignResult {
	if f == nil {
		return ForeignResult{}
	}
	// The path as written counts too, since results/ may itself be a link.
	for _, path := range []string{onDisk, f.follow(onDisk)} {
		if result, ok := f.split(path); ok {
			return result
		}
	}
	return ForeignResult{}
}

func (f *resultFinder) follow(onDisk string) string {
	for above := onDisk; len(f.targets) > 0 && above != filepath.Dir(above); above = filepath.Dir(above) {
		if target, isLink := f.targets[above]; isLink {
			return target + onDisk[len(above):]
		}
	}
	return onDisk
}

func (f *resultFinder) split(path string) (ForeignResult, bool) {
	const marker = string(filepath.Separator) + layout.ResultsName + string(filepath.Separator)
	for i := strings.LastIndex(path, marker); i > 0; i = strings.LastIndex(path[:i+1], marker) {
		dir := path[:i]
		if _, known := f.isExperiment[dir]; !known {
			f.isExperiment[dir] = layout.IsExperiment(dir) && realpath.Of(dir) != f.own
		}
		if f.isExperiment[dir] {
			return ForeignResult{dir, filepath.ToSlash(path[i+len(marker):])}, true
		}
	}
	return ForeignResult{}, false
}
