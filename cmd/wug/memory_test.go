//go:build linux

package main_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"
)

var largeMB = flag.Int64("large-mb", 200, "the size of the large input and output, in MB; 2048 in full")

// checkStreamed holds the peak under 256 MB, and far under the size of the file.
func checkStreamed(t *testing.T, state *os.ProcessState) {
	t.Helper()
	peak, limit := int64(state.SysUsage().(*syscall.Rusage).Maxrss>>10), min(256, *largeMB/2) //nolint:unconvert // 32 bits on some platforms
	t.Logf("peak memory %d MB for a file of %d MB", peak, *largeMB)
	if peak >= limit {
		t.Errorf("want under %d MB", limit)
	}
}

func TestLimitALargeSharedInputIsStreamed(t *testing.T) {
	const jobs = 2
	// Without mounts or reflinks, each job has one copy for all its tasks.
	mostCopies := int64(jobs)
	if exec.Command("bash", "-c", tryNamespace).Run() == nil && *largeMB >= 100 {
		mostCopies = 0
	}
	v := newVictim(t, `axes:
  n: 1..20
stages:
  use: {each: [n], inputs: [large], outputs: [size], run: "stat -c %s large > size"}
  count: {inputs: [use], gather: [n], outputs: [sizes, io], run: "cat use/*/size > sizes; cat /proc/$PPID/io > io"}
`)
	size := *largeMB << 20
	v.write("large", "")
	v.must(os.Truncate(v.path("large"), size))
	var stat syscall.Stat_t
	v.must(syscall.Stat(v.path("large"), &stat))
	// A newer file is rightly hashed twice, and no call can backdate its change time.
	v.await(time.Minute, "the input to settle", func() bool { return time.Since(time.Unix(stat.Ctim.Unix())) > 2*time.Second })
	checkStreamed(t, v.run(fmt.Sprint("-j", jobs)))

	if seen := v.lines("results/count/sizes"); !slices.Equal(seen, slices.Repeat([]string{fmt.Sprint(size)}, 20)) {
		t.Errorf("the tasks saw the sizes %v", seen)
	}
	var read, written int64
	_, err := fmt.Sscanf(v.read("results/count/io"), "rchar: %d\nwchar: %d", &read, &written)
	v.must(err)
	if copies := written / size; copies > mostCopies || read/size != 1+copies {
		t.Errorf("read %d times and written %d times; want one read to hash, and at most %d copies", read/size, copies, mostCopies)
	}
}

func TestLimitALargeOutputIsStreamed(t *testing.T) {
	v := newVictim(t, fmt.Sprintf("stages:\n  s: {outputs: [large], run: head -c %dM /dev/urandom > large}\n", *largeMB))
	checkStreamed(t, v.run())
	v.must(os.RemoveAll(v.path("results")))
	checkStreamed(t, v.run()) // had it run again, that would be drift
	info, err := os.Stat(v.path("results/s/large"))
	v.must(err)
	if info.Size() != *largeMB<<20 {
		t.Errorf("restored %d bytes", info.Size())
	}
}
