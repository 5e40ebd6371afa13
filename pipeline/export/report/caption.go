package report

import (
	"cmp"
	"encoding/xml"
	"path"
	"strings"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/ledger"
)

const (
	mostCaptionRunes = 2000
	mostCellRunes    = 300
)

// caption returns what describes a result that has no Markdown to do so: its
// task's parameters, or else the title inside its SVG.
func (r *result) caption() string {
	// A caption with a {placeholder} is one that only its stage can complete.
	if declared := declaredCaption(r.task.Entry.AllParams(), path.Base(r.stem)); declared != "" && !strings.Contains(declared, "{") {
		return declared
	}
	var drawing struct {
		Title string `xml:"title"`
	}
	_ = xml.Unmarshal([]byte(r.text(".svg")), &drawing) // a title is optional
	return strings.TrimSpace(drawing.Title)
}

// explanation returns what the result's stage has to say of how it was made.
func (r *result) explanation() string {
	if code := r.task.Stage.Uses; code != nil && code.Explain != nil {
		return code.Explain(r.task.Params.Typed, r.stem)
	}
	return ""
}

// declaredCaption finds PARAM.NAME.caption, captions.NAME or caption, in that order.
func declaredCaption(params []ledger.Pair, name string) string {
	var own, listed, shared string
	for _, param := range params {
		value := parseParam(param)
		own = cmp.Or(own, textOf(value.Get(name).Get("caption")))
		switch param.Name {
		case "captions":
			listed = textOf(value.Get(name))
		case "caption":
			shared = textOf(value)
		}
	}
	return cmp.Or(own, listed, shared)
}

func parseParam(param ledger.Pair) *yamlfile.Node {
	node, _ := yamlfile.Parse(param.Name, []byte(param.Value)) // it was read from YAML, and nil is an absent value
	return node
}

func textOf(n *yamlfile.Node) string {
	if n == nil || n.Kind != yamlfile.String {
		return ""
	}
	return n.Text
}
