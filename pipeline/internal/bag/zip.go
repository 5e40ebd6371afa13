package bag

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/flate"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/layout"
)

// unpack writes a zip's bag into a temporary folder, and returns its members.
func (b *Bag) unpack(ctx context.Context) (members []string, err error) {
	info, err := os.Stat(b.Name)
	if err != nil {
		return nil, problem.Errorf("there is no %s", b.Name).Hintf("name a bundle, or an experiment's folder")
	}
	archive, err := zip.OpenReader(b.Name)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // admit names the path
		return nil, problem.In(b.Name).Errorf("cannot be read as a zip: %v", err).Hintf("if it is a bundle, it is cut short or damaged: download it again")
	}
	defer archive.Close()
	files, err := b.plainFiles(archive.File)
	if err != nil {
		return nil, err
	}
	if err := b.checkSizes(files, uint64(info.Size())); err != nil {
		return nil, err
	}
	top, err := b.findTop(files)
	if err != nil {
		return nil, err
	}
	root, err := b.makeRoot()
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var inside []*zip.File
	for _, f := range files {
		if name, ok := strings.CutPrefix(f.Name, top); ok {
			inside, members = append(inside, f), append(members, name)
		} else if !b.isLitter(name) {
			b.damaged(name, "was added beside the bundle")
		}
	}
	whole, errs := make([]bool, len(inside)), make([]error, len(inside))
	err = parallel.For(ctx, len(inside), func(i int) error {
		whole[i], errs[i] = b.extract(ctx, root, inside[i], members[i])
		return errs[i]
	})
	if err = cmp.Or(cmp.Or(errs...), err); err != nil { // that of the first member, not of the quickest
		return nil, err
	}
	for i, name := range members {
		if !whole[i] {
			b.damaged(name, "is damaged inside the zip")
		}
	}
	return members, nil
}

func (b *Bag) makeRoot() (*os.Root, error) {
	dir, err := os.MkdirTemp("", "wug-bundle-")
	if err != nil {
		return nil, err
	}
	// Messages about the experiment have its real path, and Explain must find that.
	b.dir, b.unpacked = realpath.Of(dir), true
	return os.OpenRoot(b.dir)
}

// plainFiles returns the entries that are files, without the attributes that macOS adds.
func (b *Bag) plainFiles(entries []*zip.File) (files []*zip.File, err error) {
	const encrypted = 1
	if len(entries) > filename.MostFiles {
		return nil, b.malformed("%s", filename.TooMany().Cause)
	}
	tree := filename.Tree{}
	for _, f := range entries {
		f.Name = strings.TrimPrefix(f.Name, "./")
		if folder := strings.TrimSuffix(f.Name, "/"); f.Name == "" || f.Mode().IsDir() && filename.Check(folder) == nil {
			continue
		}
		if err := b.admit(tree, strings.TrimSuffix(f.Name, "/"), f.Mode().Perm()|f.Mode().Type()&^os.ModeDir); err != nil {
			return nil, err
		}
		if f.Flags&encrypted != 0 || f.Method != zip.Store && f.Method != zip.Deflate {
			return nil, b.malformed("%q is encrypted, or compressed in an unusual way", f.Name).Hintf("unpack the zip, and name its folder")
		}
		if !strings.HasPrefix(f.Name, "__MACOSX/") || !strings.HasPrefix(path.Base(f.Name), "._") {
			files = append(files, f)
		}
	}
	return files, nil
}

// checkSizes refuses sizes that cannot be true, or that the disk cannot hold.
func (b *Bag) checkSizes(files []*zip.File, zipSize uint64) error {
	const (
		bestRatio = 1032 // of deflate
		block     = 4096 // what even a small file takes
	)
	free, err := freeSpace(os.TempDir())
	if err != nil {
		return problem.Errorf("cannot unpack into %s: %v", os.TempDir(), err).Hintf("set TMPDIR to a folder that you can write to")
	}
	var needed uint64
	for _, f := range files {
		packed, plain := f.CompressedSize64, f.UncompressedSize64
		if plain > free || needed+plain+block > free {
			return problem.In(b.Name).Errorf("it says that it unpacks to more than the %s that are free in %s", humanize.Bytes(free), os.TempDir()).
				Hintf("if that can be so, set TMPDIR to a folder on a larger disk")
		}
		if packed > zipSize || plain > packed*bestRatio || f.Method == zip.Store && plain != packed {
			return b.falseSize(f)
		}
		// Members that overlap in the zip claim more bytes than it has, and so fail above.
		needed, zipSize = needed+plain+block, zipSize-packed
	}
	return nil
}

func (b *Bag) falseSize(f *zip.File) error { return b.malformed("%q has a false size", f.Name) }

// findTop returns the folder of the zip that is the bag, as a prefix of names.
func (b *Bag) findTop(files []*zip.File) (string, error) {
	var tops []string
	for _, f := range files {
		if dir, name := path.Split(f.Name); name == layout.DeclarationName || name == layout.ManifestName || name == layout.TagManifestName {
			tops = append(tops, dir)
		}
	}
	if len(tops) > 0 {
		return slices.MinFunc(tops, func(x, y string) int { return strings.Count(x, "/") - strings.Count(y, "/") }), nil
	}
	fault := problem.In(b.Name).Errorf("this is no bundle: it has no %s", layout.DeclarationName)
	if i := slices.IndexFunc(files, func(f *zip.File) bool { return strings.EqualFold(path.Ext(f.Name), ".zip") }); i >= 0 {
		return "", fault.Hintf("unpack it, and name the %q that it holds", files[i].Name)
	}
	return "", fault.Hintf("unpack it, and name the folder of its experiment")
}

func (b *Bag) extract(ctx context.Context, root *os.Root, f *zip.File, name string) (whole bool, err error) {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return false, err
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, safefile.Mode(f.Mode()&0o100 != 0))
	if err != nil {
		return false, err
	}
	whole, err = b.inflate(ctx, out, f)
	return whole, errors.Join(err, out.Close())
}

// inflaters are reused, since making one costs more than reading a small member.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// inflate writes no more of a member than its declared size, and reports whether
// its checksum holds. A flipped bit changes the length too, so it reads on a
// little, to tell damage from a size that lies.
func (b *Bag) inflate(ctx context.Context, out io.Writer, f *zip.File) (whole bool, err error) {
	const slack, step = 16 << 20, 1 << 20
	stream, err := f.OpenRaw()
	if err != nil {
		return false, nil
	}
	if f.Method == zip.Deflate {
		inflater := inflaters.Get()
		defer inflaters.Put(inflater)
		if err := inflater.(flate.Resetter).Reset(stream, nil); err != nil {
			return false, err
		}
		stream = inflater.(io.Reader)
	}
	sum, declared := crc32.NewIEEE(), int64(f.UncompressedSize64)
	stream = io.TeeReader(stream, sum)
	for size := int64(0); size <= declared+slack; {
		to, most := out, min(step, declared-size)
		if most <= 0 {
			to, most = io.Discard, step
		}
		n, err := io.CopyN(to, stream, most)
		size += n
		_, ofDisk := errors.AsType[*os.PathError](err)
		switch {
		case ofDisk || ctx.Err() != nil:
			return false, errors.Join(err, ctx.Err())
		case err == nil:
		case !errors.Is(err, io.EOF) || sum.Sum32() != f.CRC32:
			return false, nil
		case size == declared:
			return true, nil
		default:
			return false, b.falseSize(f)
		}
	}
	return false, b.falseSize(f)
}
