//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// The command fails on a copy, which wug dates 1980, and so no row can be met by a fast disk.
// A reflink has that date too: run these rows on a disk without them.
const besideExperiment = `stages:
  s:
    inputs: [data]
    params: {title: t0}
    pass: [RAN_LOG]
    outputs: [out]
    run: echo >> "$RAN_LOG"; echo "$title" > out; %s
`

const smallLabel = "small input"

// largeComparisons times a rerun beside a large input, and beside a small one.
func (b *bench) largeComparisons() []comparison {
	row := func(title string, files int, size int64, most time.Duration) comparison {
		sides := []side{b.beside("wug", files, size), b.beside(smallLabel, 1, 1)}
		return comparison{title: title, clock: wallTime, sides: sides, target: addsUnder(smallLabel, most)}
	}
	return []comparison{
		row("a rerun beside a 20 GB input", 1, int64(b.scaled(20_000))*1e6, 100*time.Millisecond),
		row("a rerun beside a folder of 100,000 files", b.scaled(100_000), 1, 500*time.Millisecond),
	}
}

func addsUnder(peer string, limit time.Duration) target {
	return target{fmt.Sprintf("no copy, and adds under %g s", limit.Seconds()), peer, func(wug, peer result) (string, bool) {
		added := wug.median() - peer.median()
		return "adds " + formatTime(added), added < limit
	}}
}

// beside reruns one command, whose input is a folder of sparse files.
func (b *bench) beside(label string, files int, size int64) side {
	p := &project{tool: b.wugTool(), scratch: b.scratch}
	return side{name: label, run: func() (got sample, err error) {
		if p.dir == "" {
			if p.dir, err = os.MkdirTemp(p.scratch, "beside"); err != nil {
				return got, err
			}
			if err := writeBeside(p.dir, files, size, label != smallLabel && b.scale >= 1); err != nil {
				return got, err
			}
			if _, err := p.time(p.run, 1); err != nil {
				return got, err
			}
		}
		return p.changeTitle()
	}}
}

func writeBeside(dir string, files int, size int64, refuseCopy bool) error {
	if err := os.Mkdir(filepath.Join(dir, "data"), 0o777); err != nil {
		return err
	}
	for i := range files {
		name := strconv.Itoa(i)
		path := filepath.Join(dir, "data", name)
		if err := os.WriteFile(path, []byte(name), 0o666); err != nil {
			return err
		}
		if size > int64(len(name)) {
			if err := os.Truncate(path, size); err != nil {
				return err
			}
		}
	}
	check := "test -e data/0"
	if refuseCopy {
		check = `test "$(date -r data/0 +%Y)" != 1980`
	}
	return os.WriteFile(filepath.Join(dir, "experiment.yaml"), fmt.Appendf(nil, besideExperiment, check), 0o666)
}
