package packages

import (
	"path/filepath"
	"slices"
)

// rPackage returns the R package that is installed as this very folder, if any.
// Installing writes Meta/package.rds and the Built field, and a source tree has neither.
func (c *cache) rPackage(dir, prefix string) Package {
	if !exists(filepath.Join(dir, "Meta", "package.rds")) {
		return Package{}
	}
	file := filepath.Join(dir, "DESCRIPTION")
	description := fields(text(file))
	if description["built"] == "" {
		return Package{}
	}
	p := Package{Kind: R, Name: description["package"], Version: description["version"]}
	if !fromRemote(description) {
		p.Indexed = description["repository"] != "" || description["biocviews"] != "" ||
			description["priority"] == "base" || description["priority"] == "recommended"
		p = p.installedBy(c.system(file, prefix))
	}
	return p.checked()
}

// fromRemote reports whether remotes, pak or renv took the package from a commit,
// a URL or a local folder. Its other fields may then be those of a release that
// it was forked from.
func fromRemote(description map[string]string) bool {
	if kind := description["remotetype"]; kind != "" {
		return !slices.Contains([]string{"standard", "cran", "repository", "bioc", "bioconductor"}, kind)
	}
	return description["remotesha"] != "" || description["remoteurl"] != "" || description["githubsha1"] != ""
}
