package wug

import (
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/internal/testenv"
)

// mayImport is the diagram of docs/architecture.md. A package follows the longest
// entry that it is at or below, and may also import internal packages and its own sub-packages.
var mayImport = map[string][]string{
	"cmd":                       {".", "pipeline", "artifacts", "experiments"},
	".":                         {"stages", "pipeline/stage"},
	"pipeline":                  {"pipeline", "artifacts"},
	"pipeline/stage":            {"pipeline/stage"},
	"artifacts":                 {"artifacts"},
	"stages":                    {"pipeline/stage", "figures", "stages/analysis"},
	"stages/tourigny":           {"pipeline/stage", "stages/srn", "stages/tourigny"},
	"stages/tourigny/interpret": {"pipeline/stage", "stages/srn", "stages/tourigny", "figures"},
	"stages/howell":             {"pipeline/stage", "stages/srn", "stages/howell"},
	"stages/srn":                {"stages/srn"},
	"figures":                   {},
	"experiments":               {},
	"examples":                  {},
	"internal":                  {},
}

func within(pkg, dir string) bool { return pkg == dir || strings.HasPrefix(pkg, dir+"/") }

func TestImportsPointOneWay(t *testing.T) {
	local := func(path string) (string, bool) {
		if path == module {
			return ".", true
		}
		return strings.CutPrefix(path, module+"/")
	}
	for line := range strings.Lines(testenv.Go(t, "", nil, "list", "-f", `{{if .GoFiles}}{{.ImportPath}}|{{join .Imports " "}}|{{.Doc}}{{end}}`, "./...")) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 3)
		pkg, _ := local(fields[0])
		if fields[2] == "" {
			t.Errorf("%s has no doc comment", pkg)
		}
		rule := ""
		for dir := range mayImport {
			if within(pkg, dir) && len(dir) > len(rule) {
				rule = dir
			}
		}
		allowed := append([]string{"internal", pkg}, mayImport[rule]...)
		for path := range strings.FieldsSeq(fields[1]) {
			if imported, ours := local(path); ours && !slices.ContainsFunc(allowed, func(dir string) bool { return within(imported, dir) }) {
				t.Errorf("%s imports %s, and may import only %v", pkg, imported, allowed)
			}
		}
	}
}
