package packages

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// These match the files of an interpreter. The first group is the folder that
	// it is installed in, and a later one is Python's version if the name has it.
	unixPython    = regexp.MustCompile(`^(.*)/(?:bin/python([\d.]*)[a-z]?$|lib(?:64)?/(?:libpython(\d(?:\.\d+)?)[^/]*$|python(\d\.\d+)t?/))`)
	windowsPython = regexp.MustCompile(`^(.*)/(?:pythonw?\.exe$|python\d+\.dll$|Lib/|DLLs/)`)
	rLauncher     = regexp.MustCompile(`^(.*)/bin/(?:R|Rscript)$`)
	rHome         = regexp.MustCompile(`^(.*)/(?:bin|lib|modules|share|library/translations)/`)

	patchlevel = regexp.MustCompile(`#define\s+PY_VERSION\s+"([^"]+)"`)
)

// interpreter returns the Python or R whose program, shared library or standard
// library a file is part of.
func (s *search) interpreter(file string) Package {
	if s.place(filepath.Dir(file)).site != "" {
		return Package{}
	}
	file = filepath.ToSlash(file)
	for _, layout := range []*regexp.Regexp{unixPython, windowsPython} {
		if m := layout.FindStringSubmatch(file); m != nil {
			include, series := m[1]+"/include", "python"+strings.Join(m[2:], "")
			if p := s.pythons.get(include+"/"+series, func() Package { return s.pythonOf(include, series) }); p.Kind != "" {
				return p
			}
		}
	}
	var homes []string
	if m := rLauncher.FindStringSubmatch(file); m != nil {
		homes = append(homes, m[1]+"/lib/R", m[1]+"/lib64/R")
	}
	if m := rHome.FindStringSubmatch(file); m != nil {
		homes = append(homes, m[1])
	}
	for _, home := range homes {
		if p := s.rs.get(home, func() Package { return s.rOf(home) }); p.Kind != "" {
			return p
		}
	}
	return Package{}
}

// pythonOf reads the version from the headers of a series such as python3.12 or
// python3. If several versions fit, it cannot tell which the file is part of.
func (s *search) pythonOf(include, series string) (p Package) {
	headers := []string{include + "/patchlevel.h"}
	for _, name := range names(include) {
		if rest, ok := strings.CutPrefix(name, series); ok && (!strings.Contains(series, ".") || strings.Trim(rest, "dmtu") == "") {
			headers = append(headers, include+"/"+name+"/patchlevel.h")
		}
	}
	for _, header := range headers {
		if m := patchlevel.FindStringSubmatch(text(header)); m != nil && !s.managed(header) {
			if p.Kind != "" && p.Version != m[1] {
				return Package{}
			}
			p = Package{Kind: Interpreter, Name: "python", Version: m[1]}
		}
	}
	return p.checked()
}

func (s *search) rOf(home string) Package {
	file := home + "/library/base/DESCRIPTION"
	version := fields(text(file))["version"]
	if version == "" || s.managed(file) {
		return Package{}
	}
	return Package{Kind: Interpreter, Name: "R", Version: version}.checked()
}

// managed reports whether conda or Debian installed an interpreter's file. They
// list all the others too, so one that they do not list was added by the user.
func (s *search) managed(file string) bool {
	file = filepath.Clean(file)
	return s.system(file, s.place(filepath.Dir(file)).prefix).Kind != ""
}
