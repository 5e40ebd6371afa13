//go:build unix

package process

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const poll = 10 * time.Millisecond

// family is a command and all that it has started.
type family struct {
	leader int
	// mark is in the environment even of a daemon, which has left the session and lost its parent.
	mark string
	// token is a pipe whose other end the family inherits.
	token *os.File
	born  time.Time
}

// member is a live process.
type member struct{ pid, parent, group, session int }

// stop sends TERM to the family, and KILL once all have ended or the patience has.
func (f family) stop(patience time.Duration) {
	seen := map[int]bool{}
	signal := func(s syscall.Signal) (anyLeft bool) {
		sent := map[int]bool{}
		for _, m := range f.members(seen) {
			// To kill(2), 0 and -1 mean our own group and everybody.
			if m.group > 1 && !sent[m.group] {
				seen[m.group], sent[m.group] = true, true
				anyLeft = syscall.Kill(-m.group, s) == nil || anyLeft
			}
		}
		return anyLeft
	}
	signal(syscall.SIGTERM)
	waitWhile(patience, func() bool { return signal(0) })
	waitWhile(time.Second, func() bool { return signal(syscall.SIGKILL) })
}

// finish ends what the leader left behind. A daemon goes at once. All else, such
// as the gzip of >(gzip > out), may be writing outputs: it gets some patience,
// and finish reports whether any had to be cut short.
func (f family) finish(patience time.Duration) (cutShort bool) {
	// For a brief command, a look at every process would cost more than it did.
	if time.Since(f.born) < time.Second && f.seemsGone() {
		return false
	}
	var left []member
	cutShort = waitWhile(patience, func() bool {
		left = f.members(nil)
		return slices.ContainsFunc(left, func(m member) bool { return m.session == f.leader })
	})
	if len(left) > 0 {
		f.stop(0)
	}
	return cutShort
}

// seemsGone reports whether the leader's group is empty, and nothing holds the token.
func (f family) seemsGone() bool {
	if syscall.Kill(-f.leader, 0) == nil || f.token.SetReadDeadline(time.Now().Add(poll)) != nil {
		return false
	}
	_, err := f.token.Read(make([]byte, 1))
	return errors.Is(err, io.EOF)
}

// waitWhile reports whether busy still holds after the patience has ended.
func waitWhile(patience time.Duration, busy func() bool) bool {
	for deadline := time.Now().Add(patience); busy(); time.Sleep(poll) {
		if time.Now().After(deadline) {
			return true
		}
	}
	return false
}

// members finds the processes that are in the family's
// session, bear its mark, are in the groups already seen, or are below any of
// those. Only Linux has the /proc that tells; elsewhere the leader stands for its group.
func (f family) members(seen map[int]bool) []member {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		if syscall.Kill(-f.leader, 0) != nil {
			return nil
		}
		return []member{{pid: f.leader, group: f.leader, session: f.leader}}
	}
	var found []member
	strangers := map[int][]member{} // by parent
	for _, m := range liveProcesses() {
		if m.session == f.leader || seen[m.group] || f.marks(m) {
			found = append(found, m)
		} else {
			strangers[m.parent] = append(strangers[m.parent], m)
		}
	}
	for i := 0; i < len(found); i++ {
		parent := found[i].pid
		found = append(found, strangers[parent]...)
		delete(strangers, parent)
	}
	return found
}

func (f family) marks(m member) bool {
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(m.pid) + "/environ") // it may be another user's
	return bytes.Contains(environment, []byte(f.mark+"\x00"))
}

func liveProcesses() []member {
	entries, _ := os.ReadDir("/proc")
	var live []member
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may have ended
		// After the name, which is in parentheses: state, parent, group, session.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 4 || string(fields[0]) == "Z" {
			continue
		}
		number := func(i int) int {
			n, _ := strconv.Atoi(string(fields[i]))
			return n
		}
		live = append(live, member{pid, number(1), number(2), number(3)})
	}
	return live
}
