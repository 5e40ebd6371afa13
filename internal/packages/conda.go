package packages

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/internal/realpath"
)

// condaFiles gives the owner of each file by its path from the prefix. An owner
// is read when first wanted.
type condaFiles map[string]func() Package

func (c *cache) conda(file, prefix string) Package {
	files := c.prefixes.get(prefix, func() condaFiles {
		meta := filepath.Join(prefix, "conda-meta")
		c.dependOn(meta)
		return readCondaMeta(meta)
	})
	name, _ := realpath.Below(prefix, file)
	if owner := files[name]; owner != nil {
		return owner()
	}
	return Package{}
}

func readCondaMeta(dir string) condaFiles {
	records := slices.DeleteFunc(names(dir), func(name string) bool { return filepath.Ext(name) != ".json" })
	files := condaFiles{}
	for i, list := range each(records, func(name string) []string { return condaList(filepath.Join(dir, name)) }) {
		owner := sync.OnceValue(func() Package { return condaPackage(filepath.Join(dir, records[i])) })
		for _, name := range list {
			files[filepath.ToSlash(name)] = owner
		}
	}
	return files
}

// condaList reads a record only as far as its list of files. What follows, the
// details of each file, is several times as long.
func condaList(record string) []string {
	file, _, ok := open(record)
	if !ok {
		return nil
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return nil
	}
	for {
		key, err := decoder.Token()
		if err != nil {
			return nil
		}
		var list []string
		if key == "files" && decoder.Decode(&list) == nil {
			return list
		}
		if decoder.Decode(new(json.RawMessage)) != nil {
			return nil
		}
	}
}

func condaPackage(record string) Package {
	var r struct{ Name, Version, Build, URL string }
	if json.Unmarshal([]byte(text(record)), &r) != nil {
		return Package{}
	}
	// A package built on this machine has a file: URL, or a bare path.
	indexed := strings.Contains(r.URL, "://") && !strings.HasPrefix(r.URL, "file:")
	return Package{Kind: Conda, Name: r.Name, Version: r.Version, Build: r.Build, Indexed: indexed}.checked()
}
