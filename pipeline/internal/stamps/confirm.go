package stamps

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wug/wug/artifacts"
)

// OfFolder returns the stamp of a folder, which changes when a name in it comes or goes.
func OfFolder(path string) (Stamp, error) {
	stamp, err := Of(path)
	if errors.Is(err, ErrNotFile) {
		err = nil
	}
	return stamp, err
}

// Settle waits until any further change to the files would show in their stamps, which
// the caller has just taken. That is one tick of the file system's clock.
func Settle(ctx context.Context, taken []Stamp) error {
	// No clock that gives fractions of a second ticks more slowly than 60 times in one.
	const fineTick = 20 * time.Millisecond
	var wait time.Duration
	for _, s := range taken {
		switch {
		case s.settled():
		case s.Changed%int64(time.Second) == 0:
			wait = settleTime
		default:
			wait = max(wait, fineTick)
		}
	}
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return ctx.Err()
}

// Known returns the digest that a file has with this stamp, if the cache has it.
func (c *Cache) Known(path string, stamp Stamp) (artifacts.Digest, bool) {
	if old := c.saved[path]; old != nil && old.Stamp == stamp {
		old.used.Store(true)
		return old.digest, true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	recent, ok := c.learnt[path]
	return recent.digest, ok && recent.Stamp == stamp
}

// Recent returns the stamp with which a saved file was found to have a digest, if that was
// only a moment ago. It saves a look at the disk for one who will check the stamp later.
func (c *Cache) Recent(path string, digest artifacts.Digest) (Stamp, bool) {
	const moment = 2 * time.Second
	if old := c.saved[path]; old != nil && old.used.Load() && old.digest == digest && time.Since(c.made) < moment {
		return old.Stamp, true
	}
	return Stamp{}, false
}

// Learn reads a file whose stamp has been through Settle, and remembers its digest.
// Tasks that ask at the same time share one read.
func (c *Cache) Learn(ctx context.Context, path string, stamp Stamp) (artifacts.Digest, error) {
	digest, err, _ := c.reading.Do(fmt.Sprint(path, stamp), func() (any, error) {
		if digest, ok := c.Known(path, stamp); ok {
			return digest, nil
		}
		content, err := Read(ctx, path)
		if err == nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.learnt[path] = known{stamp, content.Digest}
		}
		return content.Digest, err
	})
	return digest.(artifacts.Digest), err
}

// Extract returns what the cache has on some files, for Parse in another process.
func (c *Cache) Extract(paths []string) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	data := make([]byte, checksumSize)
	for _, path := range paths {
		if recent, ok := c.learnt[path]; ok {
			data = recent.appendTo(data, path)
		} else if old := c.saved[path]; old != nil {
			data = old.appendTo(data, path)
		}
	}
	order.PutUint32(data, checksum(data))
	return data
}
