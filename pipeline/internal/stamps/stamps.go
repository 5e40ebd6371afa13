// Package stamps finds the digests of files on the disk, and reads a file again only when
// its size, times or inode say that it may have changed.
package stamps

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/wug/wug/artifacts"
)

// settleTime is the coarsest tick of a file system's clock. A file that changed
// more recently can change again and keep its stamp, so its stamp proves nothing.
const settleTime = 2 * time.Second

// ErrNotFile is the error for a folder, pipe or device.
var ErrNotFile = errors.New("not a regular file")

// Stamp is what changes when a file does.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
	Executable              bool
}

type known struct {
	Stamp
	digest artifacts.Digest
}

// Cache remembers the digests of settled files. It is safe for concurrent use.
type Cache struct {
	made  time.Time
	saved map[string]*savedStamp // not written to after loading

	mu        sync.Mutex
	learnt    map[string]known
	unsettled map[string]bool

	reading singleflight.Group
}

// Examine returns the content of the file at path.
func (c *Cache) Examine(ctx context.Context, path string) (artifacts.Content, error) {
	stamp, err := Of(path)
	if err != nil {
		return artifacts.Content{}, &fs.PathError{Op: "examine", Path: path, Err: err}
	}
	content := artifacts.Content{Size: stamp.Size, Executable: stamp.Executable}
	if digest, ok := c.Known(path, stamp); ok {
		content.Digest = digest
		return content, nil
	}

	settled := stamp.settled() // as of before the read: a later edit then moves the stamp
	if content, err = Read(ctx, path); err != nil {
		return content, err
	}
	content.Executable = stamp.Executable
	c.mu.Lock()
	defer c.mu.Unlock()
	if settled {
		c.learnt[path] = known{stamp, content.Digest}
	} else {
		c.unsettled[path] = true
	}
	return content, nil
}

// Wrote tells the cache of a new file, which Save examines if it has settled by then.
func (c *Cache) Wrote(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unsettled[path] = true
}

func (s Stamp) settled() bool { return time.Since(time.Unix(0, s.Changed)) > settleTime }

// Read returns the digest and size of a file, from its bytes.
func Read(ctx context.Context, path string) (artifacts.Content, error) {
	f, err := os.Open(path)
	if err != nil {
		return artifacts.Content{}, err
	}
	defer f.Close()
	return artifacts.Copy(ctx, io.Discard, f)
}
