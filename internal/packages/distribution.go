package packages

import (
	"encoding/csv"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/internal/realpath"
)

// distribution is one dist-info or egg-info. Each part is read when first wanted.
type distribution struct {
	folder  string // its name in the site
	name    string // the normal name that the folder's begins with
	origin  func() origin
	list    func() string // the text of its list of files, if it has one
	files   func() map[string]bool
	modules func() []string
	scripts func() []string
}

// origin is a distribution and the conda or Debian package, if any, that brought it.
type origin struct {
	Package
	system Package
}

func (c *cache) newDistribution(site, folder, prefix string) *distribution {
	dir := filepath.Join(site, folder)
	name, _, _ := strings.Cut(strings.TrimSuffix(folder, filepath.Ext(folder)), "-")
	d := &distribution{folder: folder, name: normalName(name)}
	// RECORD names files from the site, and installed-files.txt from its own folder.
	list, from := "RECORD", ""
	if isEgg(dir) {
		list, from = "installed-files.txt", folder
	}
	d.origin = sync.OnceValue(func() origin { return c.readOrigin(dir, prefix) })
	d.list = sync.OnceValue(func() string { return text(filepath.Join(dir, list)) })
	d.files = sync.OnceValue(func() map[string]bool {
		files := map[string]bool{}
		for _, file := range listedFiles(d.list(), isEgg(dir)) {
			if filepath.IsAbs(file) {
				file, _ = filepath.Rel(site, realpath.Future(file))
			} else {
				file = filepath.Join(from, file)
			}
			files[filepath.ToSlash(file)] = true
		}
		return files
	})
	d.modules = sync.OnceValue(func() []string { return strings.Fields(text(filepath.Join(dir, "top_level.txt"))) })
	d.scripts = sync.OnceValue(func() []string { return scriptNames(text(filepath.Join(dir, "entry_points.txt"))) })
	return d
}

func isEgg(dir string) bool { return filepath.Ext(dir) == ".egg-info" }

// lists reports whether a file is part of the metadata or is in its list of files.
func (d *distribution) lists(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return top == d.folder || d.files()[name]
}

// declares reports whether a name in the site is one of its top-level modules.
func (d *distribution) declares(top string) bool {
	module, _, _ := strings.Cut(top, ".")
	if !slices.Contains([]string{"", ".py", ".pyc", ".so", ".pyd"}, path.Ext(top)) {
		return false
	}
	if len(d.modules()) == 0 {
		return normalName(module) == d.name
	}
	return slices.Contains(d.modules(), module)
}

func (d *distribution) hasScript(name string) bool {
	return slices.Contains(d.scripts(), strings.TrimSuffix(name, ".exe"))
}

func listedFiles(list string, plain bool) (files []string) {
	if plain {
		return strings.FieldsFunc(list, func(r rune) bool { return r == '\n' || r == '\r' })
	}
	reader := csv.NewReader(strings.NewReader(list))
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	for {
		row, err := reader.Read()
		if err != nil {
			return files
		}
		files = append(files, row[0])
	}
}

func scriptNames(entryPoints string) (scripts []string) {
	var section string
	for line := range strings.Lines(entryPoints) {
		name, _, isEntry := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		if strings.HasPrefix(name, "[") {
			section = name
		} else if isEntry && (section == "[console_scripts]" || section == "[gui_scripts]") {
			scripts = append(scripts, name)
		}
	}
	return scripts
}

// pep440 matches each spelling of a version that a requirement may hold.
var pep440 = regexp.MustCompile(`^(\d+!)?\d+(\.\d+)*([-_.]?(a|b|c|rc|alpha|beta|pre|preview)[-_.]?\d*)?` +
	`(-\d+|[-_.]?(post|rev|r)[-_.]?\d*)?([-_.]?dev[-_.]?\d*)?(\+[a-z0-9]+([-_.][a-z0-9]+)*)?$`)

func (c *cache) readOrigin(dir, prefix string) origin {
	file := filepath.Join(dir, "METADATA")
	if isEgg(dir) {
		// distutils wrote an egg-info as a single file.
		if file = filepath.Join(dir, "PKG-INFO"); !exists(file) {
			file = dir
		}
	}
	metadata := fields(text(file))
	version := strings.TrimPrefix(strings.ToLower(metadata["version"]), "v")
	if !pep440.MatchString(version) {
		return origin{}
	}
	// Installers write direct_url.json for all that did not come from an index.
	// An egg-info is older than that rule, so it may have come from anywhere.
	direct := exists(filepath.Join(dir, "direct_url.json"))
	p := Package{Kind: Python, Name: normalName(metadata["name"]), Version: version, Indexed: !direct && !isEgg(dir)}
	// conda's packages keep the direct_url.json of the folder that they were built
	// in. It counts only if pip or uv has since installed over them.
	system := c.system(file, prefix)
	installer := strings.TrimSpace(text(filepath.Join(dir, "INSTALLER")))
	if !direct || installer != "pip" && installer != "uv" {
		p = p.installedBy(system)
	}
	return origin{p.checked(), system}
}

// normalName spells a distribution's name as PEP 503 does.
func normalName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return strings.ToLower(strings.Join(parts, "-"))
}
