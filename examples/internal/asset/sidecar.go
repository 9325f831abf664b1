package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

const maxSidecarBytes, maxTagBytes = 64 << 10, 2000

// A sidecar is the optional JSON file that describes the model beside it. An
// unknown key is refused, lest a misspelt licence give way to the default one.
type sidecar struct {
	Title   contracts.Text  `json:"title,omitzero" maxLength:"256"`
	Tags    []string        `json:"tags,omitzero" maxItems:"100"`
	Creator contracts.Text  `json:"creator,omitzero" maxLength:"256"`
	Notice  contracts.Text  `json:"notice,omitzero" maxLength:"512"`
	Page    contracts.URL   `json:"page,omitzero"`
	Licence contracts.LaxID `json:"licence,omitzero"`
	License contracts.LaxID `json:"license,omitzero"`
}

// Rules implements [schema.Ruler].
func (s *sidecar) Rules(f *schema.Faults) {
	f.Check(len(strings.Join(s.Tags, "")) <= maxTagBytes, "/tags", schema.CodeSize, fmt.Sprintf("must have at most %d bytes in all", maxTagBytes))
	f.Equal(s.Licence == "" || s.License == "" || s.Licence == s.License, "/license", "licence")
}

func (s *sidecar) credit(title, creator string) workflow.Credit {
	return workflow.Credit{
		Title:   contracts.Line(cmp.Or(string(s.Title), title)),
		Creator: contracts.Line(cmp.Or(string(s.Creator), strings.TrimSpace(creator))),
		Notice:  contracts.Line(s.Notice), Page: s.Page,
	}
}

// sidecarNames returns the names that a model's sidecar may have, the most specific first.
func sidecarNames(model string) (names []string) {
	for _, stem := range slices.Compact([]string{model, trimExtension(model), Stem(model)}) {
		names = append(names, stem+".json", stem+".JSON")
	}
	return names
}

func readSidecar(folder fs.FS, model string) (sidecar, error) {
	for _, name := range sidecarNames(model) {
		data, err := gltf.ReadFile(folder, name, maxSidecarBytes)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return sidecar{}, fmt.Errorf("%q %w", name, err)
		}
		var s sidecar
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
			s, err = schema.Parse[sidecar](data)
		}
		if err != nil {
			return sidecar{}, fmt.Errorf("%q: %w", name, err)
		}
		return s, nil
	}
	return sidecar{}, nil
}
