package packages

import (
	"context"
	"os"
	"sync"

	"github.com/wug/wug/internal/parallel"
)

// cache holds the metadata that is costly to read.
type cache struct {
	root     string
	sites    memo[*site]
	prefixes memo[condaFiles]
	dpkg     memo[*dpkg]
	// stamps has the stamp of each file or folder that changes when a package
	// among those above is installed or removed.
	stamps sync.Map
}

type stamp struct{ time, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// dependOn ties the cache to a file or folder. It comes before the reading, so
// that a change during the reading is seen afterwards.
func (c *cache) dependOn(path string) { c.stamps.LoadOrStore(path, stampOf(path)) }

func (c *cache) outdated() bool {
	for path, was := range c.stamps.Range {
		if stampOf(path.(string)) != was {
			return true
		}
	}
	return false
}

// memo computes a value once for each key, however many goroutines ask.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(key string, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

// each maps a slice on all processors.
func each[In, Out any](in []In, step func(In) Out) []Out {
	out := make([]Out, len(in))
	// No step fails and nothing cancels, so there is no error.
	_ = parallel.For(context.Background(), len(in), func(i int) error {
		out[i] = step(in[i])
		return nil
	})
	return out
}
