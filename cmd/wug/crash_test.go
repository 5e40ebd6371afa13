//go:build linux

package main_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var (
	crashKills = flag.Int("kills", 20, "how many runs the crash test kills; 200 in full")
	crashSeed  = flag.Uint64("crash-seed", 1, "the crash test's seed")
)

// crashStudy has folders, outputs whose names depend on a parameter, a
// checkpoint, a log, a gather and a built-in stage. The scale also decides which
// optional outputs there are, and the values of two axes: none, for a scale of 3.
func crashStudy(seeds, scale int) string {
	return fmt.Sprintf(`axes:
  seed: 1..%d
  kind: {rows: {near: {shift: 0}, far: {shift: 9}}}
  part: {files: "draw/parts/[12]/"}
  best: {table: all/best.csv}
stages:
  draw:
    each: [seed]
    params: {scale: %d}
    outputs: [x.csv, parts]
    optional: [odd]
    run: |
      : > "$WUG_CHECKPOINT/seed=$seed,scale=$scale"
      echo "drawing $seed"
      mkdir -p "parts/$scale"
      seq "$seed" 3000 > "parts/$scale/n"
      printf 'x\n%%s\n%%s\n' "$seed" $((seed * scale + 1)) > x.csv
      [ $(((seed + scale) %% 2)) = 0 ] || echo "$seed" > odd
  sum:
    inputs: [draw]
    outputs: [sum]
    run: cksum draw/x.csv draw/parts/*/n > sum
  all:
    inputs: [sum]
    gather: [seed]
    params: {scale: %[2]d}
    outputs: [all, best.csv]
    run: cat sum/*/sum > all; { echo name,rate; seq -f "%%g,$scale" "$scale" 2; } > best.csv
  odd: {inputs: [draw/odd], outputs: [odd], run: cp draw/odd .}
  lines: {each: [part], only: {seed: 1..2}, outputs: [n], run: 'wc -l "$WUG_FILE_part/n" > n'}
  refit: {each: [best, kind], except: {best: 2, kind: far}, inputs: [sum/seed=1], outputs: [fit], run: echo $rate $shift | cat - sum/sum > fit}
  last: {inputs: [odd, lines, refit], gather: [seed, part, best, kind], outputs: [list], run: 'find . -type f ! -name list | sort > list'}
  means:
    uses: summarise
    inputs: [draw/x.csv]
    gather: [seed]
    params: {tables: {means: {y: x}}}
`, seeds, scale)
}

func TestPromise06And07KillsAndDamageEndInTheSameBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(*crashSeed, 0))
	seeds, scale := 3, 1
	v := newVictim(t, crashStudy(seeds, scale))
	var span time.Duration
	clean := map[string]map[string]string{}
	want := func() map[string]string {
		study := crashStudy(seeds, scale)
		if clean[study] == nil {
			fresh, start := newVictim(t, study), time.Now()
			fresh.run()
			span, clean[study] = time.Since(start), fresh.visible()
		}
		return clean[study]
	}
	want()
	kills, checks := 0, 0
	for kills < *crashKills {
		for range 1 + random.IntN(4) {
			if v.killAfter(time.Duration(random.Int64N(int64(span))), random.IntN(3) == 0) {
				kills++
			}
			v.damage(random)
			if random.IntN(3) == 0 {
				seeds, scale = 2+random.IntN(3), 1+random.IntN(3)
				v.write("experiment.yaml", crashStudy(seeds, scale))
			}
		}
		v.run()
		checks++
		if diff := cmp.Diff(want(), v.visible()); diff != "" {
			t.Fatalf("after %d kills (-clean +got):\n%s", kills, diff)
		}
		v.checkNothingLeft(seeds, scale)
		if random.IntN(4) == 0 {
			v.must(os.RemoveAll(v.path([]string{"results", ".wug"}[random.IntN(2)])))
		}
	}
	t.Logf("%d kills, %d comparisons with a clean run", kills, checks)
}

// killAfter reports whether the run was still going. One that ends sooner must succeed.
func (v victim) killAfter(delay time.Duration, force bool) bool {
	cmd, out := v.start(v.bin, "run", fmt.Sprint("--force=", force))
	defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
		v.Fatalf("wug run: %v\n%s", err, out)
	}
	return !cmd.ProcessState.Exited()
}

// damage removes, empties, shortens or alters some files of the store, and at times the manifest.
func (v victim) damage(random *rand.Rand) {
	files := v.tree(".wug")
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return files[name] == "" || strings.Contains(name, "/damaged/") || random.IntN(8) > 0
	})
	if manifest := "results/.manifest"; random.IntN(3) == 0 && v.read(manifest) != "" {
		names, files[manifest] = append(names, manifest), v.read(manifest)
	}
	for _, name := range names {
		data := []byte(files[name])
		switch at := random.IntN(len(data)); random.IntN(4) {
		case 0:
			v.must(os.Remove(v.path(name)))
		case 1:
			v.write(name, "")
		case 2:
			v.write(name, string(data[:at]))
		default:
			data[at] ^= 1 << random.IntN(8)
			v.write(name, string(data))
		}
	}
}

// visible is all of the experiment but its store, and the times in its manifest.
func (v victim) visible() map[string]string {
	files := v.tree(".")
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".wug/") })
	files["results/.manifest"] = fmt.Sprint(strings.Count(files["results/.manifest"], "\ntask "), " tasks")
	return files
}

// checkNothingLeft allows only the checkpoints of values that the experiment no longer has.
func (v victim) checkNothingLeft(seeds, scale int) {
	left, _ := filepath.Glob(v.path(".wug/v1/tmp/*"))
	unfinished, _ := filepath.Glob(v.path(".wug/v1/experiments/*/unfinished/*"))
	for _, path := range unfinished {
		var savedSeed, savedScale int
		if saved, _ := os.ReadDir(path); len(saved) == 1 {
			_, _ = fmt.Sscanf(saved[0].Name(), "seed=%d,scale=%d", &savedSeed, &savedScale)
		}
		if savedSeed == 0 || savedSeed <= seeds && savedScale == scale {
			left = append(left, path)
		}
	}
	if len(left) > 0 {
		v.Fatalf("left over: %q", left)
	}
}
