package remote

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/wug/wug/artifacts"
)

// Optional is a remote for a run, which can do without. It connects when first
// asked for a result, and is not asked again after a failure.
type Optional struct {
	Remote *Remote
	// Lost is told, once, why the remote is given up.
	Lost func(error)

	connect sync.Once
	lost    atomic.Bool
}

// Fetch is Remote.Fetch, with nil for any failure.
func (o *Optional) Fetch(ctx context.Context, into *artifacts.Session, key artifacts.Key, choose Choose) *artifacts.Record {
	o.connect.Do(func() { o.note(ctx, o.Remote.Connect(ctx, false)) })
	if o.lost.Load() {
		return nil
	}
	record, err := o.Remote.Fetch(ctx, into, key, choose)
	if o.note(ctx, err); err != nil {
		return nil
	}
	return record
}

func (o *Optional) note(ctx context.Context, err error) {
	if err != nil && !errors.Is(err, artifacts.ErrMiss) && !o.lost.Swap(true) && ctx.Err() == nil {
		o.Lost(err)
	}
}
