package packages

import (
	"crypto/md5"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/realpath"
)

// dpkg is Debian's database of installed packages.
type dpkg struct {
	root string
	// folders indexes the lists of files by folder, which takes a fraction of
	// the time that an entry for each file would.
	folders map[string][]run
	// status has each package's paragraph, for each architecture.
	status map[string][]string
	// diverters names the package that took over a path, and origins gives the
	// path from which a file was moved aside for it.
	diverters, origins map[string]string
	// merged has the folders, such as /lib, that are links to their twins in /usr.
	merged   []string
	packages memo[debianPackage]
}

// run is consecutive lines of one list that name files in one folder.
type run struct {
	list   string // the package's name, with ":architecture" if it is multiarch
	folder string
	lines  string
}

type debianPackage struct {
	Package
	conffiles string // lines of a path and the MD5 sum that it was shipped with
}

func (c *cache) debian(file string) Package {
	d := c.dpkg.get("", func() *dpkg {
		dir := c.root + "/var/lib/dpkg"
		c.dependOn(dir + "/status")
		return readDpkg(c.root, dir)
	})
	name := filepath.ToSlash(strings.TrimPrefix(file, c.root))
	if p := d.owner(name); p.Kind != "" {
		return p
	}
	for _, folder := range d.merged {
		if strings.HasPrefix(name, "/usr"+folder) {
			return d.owner(strings.TrimPrefix(name, "/usr"))
		}
	}
	return Package{}
}

func readDpkg(root, dir string) *dpkg {
	d := &dpkg{
		root: root, folders: map[string][]run{}, status: map[string][]string{},
		diverters: map[string]string{}, origins: map[string]string{},
	}
	lists := slices.DeleteFunc(names(dir+"/info"), func(name string) bool { return filepath.Ext(name) != ".list" })
	for _, runs := range each(lists, func(name string) []run {
		return splitList(strings.TrimSuffix(name, ".list"), text(dir+"/info/"+name))
	}) {
		for _, r := range runs {
			d.folders[r.folder] = append(d.folders[r.folder], r)
		}
	}
	for paragraph := range strings.SplitSeq(text(dir+"/status"), "\n\n") {
		first, _, _ := strings.Cut(paragraph, "\n")
		name := strings.TrimPrefix(first, "Package: ")
		d.status[name] = append(d.status[name], paragraph)
	}
	for lines := range slices.Chunk(strings.Split(text(dir+"/diversions"), "\n"), 3) {
		if len(lines) == 3 {
			d.diverters[lines[0]], d.origins[lines[1]] = lines[2], lines[0]
		}
	}
	for _, folder := range []string{"/bin/", "/sbin/", "/lib/", "/lib32/", "/lib64/", "/libx32/"} {
		if realpath.Of(root+folder) == filepath.Clean(root+"/usr"+folder) {
			d.merged = append(d.merged, folder)
		}
	}
	return d
}

func folderOf(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }

func splitList(list, all string) []run {
	var runs []run
	var start, end int
	for line := range strings.Lines(all) {
		if folder := folderOf(line); len(runs) == 0 || runs[len(runs)-1].folder != folder {
			runs, start = append(runs, run{list: list, folder: folder}), end
		}
		end += len(line)
		runs[len(runs)-1].lines = all[start:end]
	}
	return runs
}

func (d *dpkg) owner(name string) Package {
	listed, movedAside := d.origins[name]
	if !movedAside {
		listed = name
	}
	diverter, diverted := d.diverters[listed]
	line := listed + "\n"
	for _, r := range d.folders[folderOf(listed)] {
		// The lines all lie in one folder, so a match cannot start within one.
		if !strings.Contains(r.lines, line) {
			continue
		}
		// A diverted path holds the diverter's file, and any other's was moved aside.
		p := d.packages.get(r.list, func() debianPackage { return d.read(r.list) })
		if p.Kind == "" || diverted && (p.Name == diverter) == movedAside {
			continue
		}
		// The version does not stand for settings that have been edited.
		if _, shipped, ok := strings.Cut("\n"+p.conffiles, "\n"+listed+" "); ok {
			sum := md5.Sum([]byte(text(d.root + name)))
			p.Indexed = strings.HasPrefix(shipped, hex.EncodeToString(sum[:]))
		}
		return p.Package
	}
	return Package{}
}

func (d *dpkg) read(list string) debianPackage {
	name, architecture, _ := strings.Cut(list, ":")
	for _, paragraph := range d.status[name] {
		f := fields(paragraph)
		state := f["status"][strings.LastIndexByte(f["status"], ' ')+1:]
		whole := state == "installed" || strings.HasPrefix(state, "triggers-")
		if whole && (architecture == "" || architecture == f["architecture"]) {
			p := Package{Kind: Debian, Name: name, Version: f["version"], Indexed: true}
			return debianPackage{p.checked(), f["conffiles"]}
		}
	}
	return debianPackage{}
}
