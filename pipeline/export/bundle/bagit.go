package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/layout"
)

const payloadDir = layout.PayloadName + "/"

// bagged returns all the members of a bag, given its sorted payload and our own tag files.
func bagged(payload, tags []Member, info *layout.Bundled) []Member {
	for i := range payload {
		payload[i].Path = payloadDir + payload[i].Path
	}
	tags = sorted(append(tags,
		made(layout.DeclarationName, []byte("BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")),
		made("bag-info.txt", fmt.Appendf(nil, "Bag-Software-Agent: wug %s (%s)\nPayload-Oxum: %d.%d\n", info.Wug, info.Go, size(payload), len(payload))),
		made(layout.ManifestName, manifest(payload)),
	))
	return sorted(slices.Concat(payload, tags, []Member{made(layout.TagManifestName, manifest(tags))}))
}

func manifest(members []Member) (text []byte) {
	for _, m := range members {
		text = append(text, manifestLine(m.Path, m.Digest)...)
	}
	return text
}

// manifestLine encodes the three characters of section 2.1.3, and only those.
// With two spaces, sha256sum reads the line too.
func manifestLine(path string, digest artifacts.Digest) string {
	for _, c := range []string{"%", "\r", "\n"} {
		path = strings.ReplaceAll(path, c, fmt.Sprintf("%%%02X", c))
	}
	return digest.String() + "  " + path + "\n"
}
