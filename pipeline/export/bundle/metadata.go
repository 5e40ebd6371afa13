package bundle

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/spec"
)

// The placeholders for keys that are absent, where a format needs a value.
const (
	noTitle   = "Untitled experiment"
	noAuthor  = "Anonymous"
	noLicense = "No licence is stated"
	noDate    = "1970-01-01"
)

// spdxIDs are the licences that the Citation File Format 1.2.0 accepts.
//
//go:embed licenses.txt
var spdxIDs string

//go:embed readme.md.tmpl
var readmeTemplate string

// work is an experiment as it is cited.
type work struct {
	title, description string
	anonymous          bool
	authors            []author
	date, license      string
	// spdx and licenseURL are set if the licence has them.
	spdx, licenseURL string
	hints            []string
}

// author is a person, or else a group with a Name.
type author struct {
	Family string `yaml:"family-names,omitempty"`
	Given  string `yaml:"given-names,omitempty"`
	Name   string `yaml:"name,omitempty"`
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func parseAuthors(names []string) (authors []author) {
	for _, name := range names {
		a := author{Name: oneLine(name)}
		if family, given, isPerson := strings.Cut(name, ","); isPerson {
			a = author{Family: oneLine(family), Given: oneLine(given)}
		}
		if a != (author{}) && !slices.Contains(authors, a) {
			authors = append(authors, a)
		}
	}
	return authors
}

func describe(about spec.About, anonymous bool) work {
	w := work{title: oneLine(about.Title), authors: parseAuthors(about.Authors), date: about.Date, license: oneLine(about.License), hints: []string{}}
	w.description = strings.TrimSpace(about.Description)
	lacks := func(absent bool, line string) {
		if absent {
			w.hints = append(w.hints, "for the citation, add to "+spec.FileName+" a line such as  "+line)
		}
	}
	lacks(w.title == "", "title: What the study is called")
	lacks(len(w.authors) == 0 && !anonymous, `authors: ["Family, Given"]`)
	lacks(w.license == "", "license: CC-BY-4.0")
	lacks(w.date == "", "date: YYYY-MM-DD")
	w.title = cmp.Or(w.title, noTitle)
	if w.anonymous = anonymous || len(w.authors) == 0; w.anonymous {
		w.authors = []author{{Name: noAuthor}}
	}
	w.identifyLicense()
	return w
}

func (w *work) identifyLicense() {
	for id := range strings.FieldsSeq(spdxIDs) {
		if strings.EqualFold(id, strings.ReplaceAll(w.license, " ", "-")) {
			w.spdx, w.licenseURL = id, "https://spdx.org/licenses/"+id
			return
		}
	}
	if u, err := url.Parse(w.license); err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" {
		w.licenseURL = u.String()
	} else if w.license != "" {
		w.hints = append(w.hints, fmt.Sprintf("CITATION.cff cannot name the licence %q: give an SPDX identifier such as CC-BY-4.0, or the licence's URL", w.license))
	}
}

// citation returns CITATION.cff. It has no date or licence unless the author
// gave one, since a placeholder would be copied into bibliographies.
func (w work) citation() ([]byte, error) {
	file := struct {
		Version    string   `yaml:"cff-version"`
		Message    string   `yaml:"message"`
		Type       string   `yaml:"type"`
		Title      string   `yaml:"title"`
		Abstract   string   `yaml:"abstract,omitempty"`
		Authors    []author `yaml:"authors"`
		Date       string   `yaml:"date-released,omitempty"`
		License    string   `yaml:"license,omitempty"`
		LicenseURL string   `yaml:"license-url,omitempty"`
	}{"1.2.0", "If you use this experiment, please cite it as below.", "dataset", w.title, w.description, w.authors, w.date, w.spdx, ""}
	if w.spdx == "" {
		file.LicenseURL = w.licenseURL
	}
	return yaml.Marshal(file)
}

// crate is the metadata file of an RO-Crate 1.1, whose root is the payload.
type crate struct {
	Context string   `json:"@context"`
	Graph   []entity `json:"@graph"`
}

// entity is a node of a crate, or with only its ID a reference to one.
type entity struct {
	ID          string   `json:"@id"`
	Type        string   `json:"@type,omitempty"`
	Name        string   `json:"name,omitempty"`
	Family      string   `json:"familyName,omitempty"`
	Given       string   `json:"givenName,omitempty"`
	Description string   `json:"description,omitempty"`
	Date        string   `json:"datePublished,omitempty"`
	Size        string   `json:"contentSize,omitempty"`
	ConformsTo  *entity  `json:"conformsTo,omitempty"`
	About       *entity  `json:"about,omitempty"`
	License     *entity  `json:"license,omitempty"`
	Authors     []entity `json:"author,omitempty"`
	Parts       []entity `json:"hasPart,omitempty"`
}

func (w work) crate(payload []Member, info *layout.Bundled) crate {
	const specification = "https://w3id.org/ro/crate/1.1"
	license := entity{ID: cmp.Or(w.licenseURL, "#license"), Type: "CreativeWork", Name: cmp.Or(w.spdx, w.license, noLicense)}
	root := entity{
		ID: "./", Type: "Dataset", Name: w.title, Date: cmp.Or(w.date, noDate), License: &entity{ID: license.ID},
		Description: cmp.Or(w.description, fmt.Sprintf("An experiment with its inputs and results, bundled by wug %s (%s). wug verify recomputes it.", info.Wug, info.Go)),
	}
	others := []entity{license}
	for i, a := range w.authors {
		who := entity{ID: "#author-" + strconv.Itoa(i+1), Type: "Organization", Name: a.Name}
		if a.Name == "" {
			who.Type, who.Name, who.Family, who.Given = "Person", oneLine(a.Given+" "+a.Family), a.Family, a.Given
		}
		root.Authors, others = append(root.Authors, entity{ID: who.ID}), append(others, who)
	}
	for _, m := range payload {
		// An ID is a URI reference, in which a colon could pass for the end of a scheme.
		id := strings.ReplaceAll((&url.URL{Path: m.Path}).EscapedPath(), ":", "%3A")
		root.Parts = append(root.Parts, entity{ID: id})
		others = append(others, entity{ID: id, Type: "File", Name: m.Path, Size: strconv.FormatInt(m.Size, 10)})
	}
	descriptor := entity{ID: layout.CrateName, Type: "CreativeWork", ConformsTo: &entity{ID: specification}, About: &entity{ID: root.ID}}
	return crate{specification + "/context", append([]entity{descriptor, root}, others...)}
}

func (b *Bundle) readme(w work, info *layout.Bundled, environment []Member) ([]byte, error) {
	page, err := template.New("README.md").Parse(readmeTemplate)
	if err != nil {
		return nil, err
	}
	has := map[string]bool{}
	for _, m := range environment {
		has[path.Base(m.Path)] = true
	}
	var text bytes.Buffer
	err = page.Execute(&text, struct {
		*layout.Bundled
		Environment map[string]bool
		Title       string
		HasCommands bool
	}{info, has, w.title, slices.ContainsFunc(b.experiment.Spec.Stages, func(s *spec.Stage) bool { return s.Command != nil })})
	return text.Bytes(), err
}
