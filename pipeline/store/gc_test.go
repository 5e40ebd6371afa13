package store_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fill makes a store of n results, and pins the first for a bundle.
func fill(t testing.TB, n int) (keeper *store.Keeper, bundle string) {
	dir := t.TempDir()
	t.Setenv("WUG_STORE", dir)
	session := must(artifacts.At(dir).Begin(t.Context()))
	key := func(i int) artifacts.Key { return artifacts.Key(artifacts.Sum(fmt.Append(nil, i))) }
	for i := range n {
		content := must(session.Put(t.Context(), strings.NewReader(fmt.Sprint("result ", i))))
		if err := session.PutRecord(&artifacts.Record{Key: key(i), Outputs: []artifacts.File{{Path: "out", Content: content}}}); err != nil {
			t.Fatal(err)
		}
	}
	bundle = filepath.Join(dir, "paper.zip")
	if err := session.Pin(bundle, []artifacts.Key{key(0)}, nil); err != nil {
		t.Fatal(err)
	}
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	return must(store.Open(dir)), bundle
}

func TestABundleIsKeptUntilForgotten(t *testing.T) {
	keeper, bundle := fill(t, 3)
	if got := must(keeper.GC(t.Context(), store.GCOptions{})); got.Kept.Records != 1 || got.Kept.Objects != 1 || got.Removed.Objects != 2 {
		t.Errorf("with the pin: %+v", got)
	}
	if got := must(keeper.GC(t.Context(), store.GCOptions{Forget: []string{bundle}})); got.Kept != (store.Usage{}) || got.Removed.Objects != 1 {
		t.Errorf("without it: %+v", got)
	}
}

func TestWhatNothingNeedsIsKeptUntilItIsOld(t *testing.T) {
	for age, kept := range map[time.Duration]int{0: 3, store.DefaultAge - time.Hour: 3, store.DefaultAge + time.Hour: 1} {
		keeper, _ := fill(t, 3)
		then := time.Now().Add(age)
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(then))
			got := must(keeper.GC(t.Context(), store.GCOptions{OlderThan: store.DefaultAge}))
			if got.Kept.Records != kept || got.Removed.Objects != 3-kept || (got.RecentBytes > 0) != (kept > 1) {
				t.Errorf("after %s, want %d kept: %+v", age, kept, got)
			}
		})
	}
}

func BenchmarkUpkeep(b *testing.B) {
	keeper, _ := fill(b, 100_000)
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			must(keeper.Check(b.Context()))
		}
	})
	b.Run("plan", func(b *testing.B) {
		for b.Loop() {
			must(keeper.GC(b.Context(), store.GCOptions{DryRun: true}))
		}
	})
}
