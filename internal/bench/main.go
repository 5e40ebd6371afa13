//go:build unix

// Command bench times wug beside its peers and prints the ratios. Run it from the module's
// root, on an idle machine. It knows wug only as a program.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// bench is one run of the benchmarks.
type bench struct {
	repeats int
	only    *regexp.Regexp
	peers   []string
	scale   float64

	scratch, wug string
}

var allPeers = []string{baselineName, makeTool.name, snakemakeTool.name, targetsTool.name, dvcTool.name, duckDBName, dataTableName}

func main() {
	b := bench{only: regexp.MustCompile(""), peers: allPeers}
	flag.IntVar(&b.repeats, "n", 5, "how many times to run each side, slow ones aside")
	flag.Float64Var(&b.scale, "scale", 1, "multiply the numbers of tasks and epochs by this")
	flag.Func("only", "run only the rows whose titles match this `regexp`", func(text string) (err error) {
		b.only, err = regexp.Compile(text)
		return err
	})
	flag.Func("peers", "run only these, of "+strings.Join(allPeers, ","), b.setPeers)
	flag.Parse()
	if err := b.run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) setPeers(list string) error {
	b.peers = strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	for _, name := range b.peers {
		if !slices.Contains(allPeers, name) {
			return fmt.Errorf("there is no peer called %s", name)
		}
	}
	return nil
}

func (b *bench) scaled(n int) int { return max(1, int(math.Round(float64(n)*b.scale))) }

func (b *bench) run(out io.Writer) (err error) {
	if b.scratch, err = os.MkdirTemp("", "wug-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()

	b.wug = filepath.Join(b.scratch, "wug")
	build := exec.Command("go", "build", "-o", b.wug, "./cmd/wug")
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	if _, err := timeCommand(build); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s/%s, %d cores; medians of interleaved runs, with their ranges\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if b.scale != 1 {
		fmt.Fprintf(out, "at %g of the sizes that the titles give\n", b.scale)
	}
	// A row that fails costs only itself: the others take minutes to measure again.
	table := tableHead
	for _, c := range slices.Concat(b.thesisComparisons(), b.engineComparisons(), b.watchingComparisons(), b.largeComparisons(), b.diffComparisons(), b.sweepComparisons(), b.tableComparisons()) {
		if !b.only.MatchString(c.title) {
			continue
		}
		c.sides = slices.DeleteFunc(c.sides, func(s side) bool {
			return slices.Contains(allPeers, s.name) && !slices.Contains(b.peers, s.name)
		})
		results, failure := c.measure(max(b.repeats, 1))
		if failure != nil {
			fmt.Fprintf(out, "\n%s: failed\n", c.title)
			err = errors.Join(err, fmt.Errorf("%s: %w", c.title, failure))
			continue
		}
		c.report(out, results)
		table += c.tableRow(results)
	}
	fmt.Fprint(out, "\n", table)
	return err
}
