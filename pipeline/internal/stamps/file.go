package stamps

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/safefile"
)

// The file is a private cache: a checksum, then for each path its length, its
// stamp, its digest and the path itself. A new layout takes a new seed, which
// makes every older file count as damaged, and so as empty.
const (
	checksumSeed = 1
	checksumSize = 4
	fixedSize    = 4 + 4*8 + 1 + 32
)

var order = binary.LittleEndian

type savedStamp struct {
	known
	used atomic.Bool
}

// New returns an empty cache.
func New() *Cache {
	return &Cache{made: time.Now(), learnt: map[string]known{}, unsettled: map[string]bool{}}
}

// Load reads the cache that Save wrote. A missing or damaged one is empty.
func Load(file string) *Cache {
	data, _ := os.ReadFile(file)
	return Parse(data)
}

// Parse is Load for bytes.
func Parse(data []byte) *Cache {
	c := New()
	if len(data) < checksumSize || order.Uint32(data) != checksum(data) {
		return c
	}
	const usualPath = 64
	c.saved = make(map[string]*savedStamp, len(data)/(fixedSize+usualPath))
	for rest := data[checksumSize:]; len(rest) >= fixedSize; {
		end := min(fixedSize+int(order.Uint32(rest)), len(rest))
		s := &savedStamp{known: known{Stamp: Stamp{
			Size:       int64(order.Uint64(rest[4:])),
			Modified:   int64(order.Uint64(rest[12:])),
			Changed:    int64(order.Uint64(rest[20:])),
			Inode:      order.Uint64(rest[28:]),
			Executable: rest[36] == 1,
		}}}
		copy(s.digest[:], rest[37:])
		c.saved[string(rest[fixedSize:end])] = s
		rest = rest[end:]
	}
	return c
}

// Save writes the cache, if it has learnt anything. With prune, it forgets the
// files that nobody asked about.
func (c *Cache) Save(ctx context.Context, file string, prune bool) error {
	paths := slices.Collect(maps.Keys(c.unsettled))
	_ = parallel.For(ctx, len(paths), func(i int) error {
		if stamp, err := Of(paths[i]); err == nil && stamp.settled() {
			_, _ = c.Examine(ctx, paths[i]) // what cannot be read is not remembered
		}
		return nil
	})
	if len(c.learnt) == 0 {
		return nil
	}
	data := make([]byte, checksumSize)
	for path, k := range c.learnt {
		data = k.appendTo(data, path)
	}
	for path, s := range c.saved {
		if _, newer := c.learnt[path]; !newer && (s.used.Load() || !prune) {
			data = s.appendTo(data, path)
		}
	}
	order.PutUint32(data, checksum(data))
	return safefile.ReplaceUnsynced(file, data)
}

func checksum(data []byte) uint32 {
	return crc32.Update(checksumSeed, crc32.IEEETable, data[checksumSize:])
}

func (k known) appendTo(data []byte, path string) []byte {
	data = order.AppendUint32(data, uint32(len(path)))
	for _, n := range []uint64{uint64(k.Size), uint64(k.Modified), uint64(k.Changed), k.Inode} {
		data = order.AppendUint64(data, n)
	}
	var executable byte
	if k.Executable {
		executable = 1
	}
	return append(append(append(data, executable), k.digest[:]...), path...)
}

// FileIn returns where an experiment's state has its cache.
func FileIn(stateDir string) string { return filepath.Join(stateDir, "stamps") }
