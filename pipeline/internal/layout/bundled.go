package layout

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
)

// The names that BagIt 1.0 (RFC 8493) fixes. The payload is the experiment's folder.
const (
	PayloadName     = "data"
	DeclarationName = "bagit.txt"
	ManifestName    = "manifest-sha256.txt"
	TagManifestName = "tagmanifest-sha256.txt"
)

// What a bundle adds to its experiment's folder. None of it is ever an input.
// No name begins with a dot, since archives such as arXiv drop hidden files.
const (
	BundledDir         = "wug-bundle"
	BundledInfo        = BundledDir + "/bundle.json"
	BundledManifest    = BundledDir + "/manifest.txt"
	BundledOutside     = BundledDir + "/outside"
	BundledEnvironment = BundledDir + "/environment"
	CrateName          = "ro-crate-metadata.json"

	// BundleFormat is the version that this code writes, and the latest that it reads.
	BundleFormat = 2
)

// Bundled is the file BundledInfo: what an experiment needs to know to run far
// from where it was made, with its own text unchanged.
type Bundled struct {
	Format int `json:"format"`
	// Wug and Go are the versions that made the bundle.
	Wug string `json:"wug"`
	Go  string `json:"go"`
	// Outside has, by the text of each input that leaves the folder, its copy.
	Outside map[string]Root `json:"outside,omitempty"`
	// Private are the entries of private as they were, which may name nothing here.
	Private []string `json:"private,omitempty"`
	// Withheld are the private inputs and results, at the paths that they would have had.
	Withheld []artifacts.File `json:"withheld,omitempty"`
	// Watched are the files that the bundle has because a command read them, though they are no input.
	Watched []artifacts.File `json:"watched,omitempty"`
	// Kept are the stages with results that stand by the authors' word.
	Kept []string `json:"kept,omitempty"`
}

// Root is a folder, and the pattern for an input's files below it.
type Root struct {
	Dir     string `json:"dir"`
	Pattern string `json:"pattern"`
}

// ReadBundled returns nil if the folder did not come from a bundle.
func (f Folder) ReadBundled() (*Bundled, error) {
	data, err := os.ReadFile(f.Path(BundledInfo))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	place, b := problem.In(f.Show(BundledInfo)), &Bundled{}
	if err == nil {
		err = json.Unmarshal(data, b)
	}
	if b.Format > BundleFormat {
		return nil, place.Errorf("this is format %d, and this wug reads format %d", b.Format, BundleFormat).Hintf("install a newer wug")
	}
	for _, root := range b.Outside {
		err = errors.Join(err, filename.Check(root.Dir), filename.Check(root.Pattern))
	}
	for _, file := range slices.Concat(b.Withheld, b.Watched) {
		err = errors.Join(err, filename.Check(file.Path))
	}
	if err != nil {
		return nil, place.Errorf("%s", problem.Cause(err)).Hintf("the bundle is damaged: download it again")
	}
	return b, nil
}

// WithheldResults returns, by their paths below results/, the private results that
// a bundle is whole without. b may be nil.
func (b *Bundled) WithheldResults() map[string]bool {
	if b == nil {
		return nil
	}
	names := map[string]bool{}
	for _, file := range b.Withheld {
		if name, ok := strings.CutPrefix(file.Path, ResultsName+"/"); ok {
			names[name] = true
		}
	}
	return names
}

// IsZip reports whether a name can only be meant as a zipped bundle.
func IsZip(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return strings.EqualFold(filepath.Ext(name), ".zip")
	}
	return info.Mode().IsRegular() && filepath.Base(name) != FileName
}

// IsUnpacked reports whether a folder is the top of a bundle, even of one that has
// lost a member or gained an experiment file.
func IsUnpacked(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
		return err == nil
	}
	tagged := slices.ContainsFunc([]string{DeclarationName, ManifestName, TagManifestName}, has)
	if has(FileName) {
		return tagged && has(PayloadName+"/"+BundledInfo)
	}
	return tagged || has(PayloadName+"/"+BundledInfo)
}
