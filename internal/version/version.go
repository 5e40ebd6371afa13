// Package version says which wug this is.
package version

import (
	"runtime/debug"
	"slices"
)

const module = "github.com/wug/wug"

// Unknown is the version of a build that recorded none.
const Unknown = "devel"

// release is set by the linker, for a build that has no version of its own:
//
//	go build -ldflags "-X github.com/wug/wug/internal/version.release=v1.0.0" ./cmd/wug
var release string

// Wug returns the version that the linker set, else the module's, else the
// revision that was built, else Unknown.
func Wug() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Unknown
	}
	return of(info)
}

func of(info *debug.BuildInfo) string {
	// In a user's own program, wug is a dependency and the revision is not wug's.
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module && m.Replace == nil && m.Version != "" && m.Version != "(devel)" {
			return m.Version
		}
	}
	i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" })
	switch {
	case i < 0 || info.Main.Path != module:
		return Unknown
	case slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"}):
		return info.Settings[i].Value + "+dirty"
	}
	return info.Settings[i].Value
}
