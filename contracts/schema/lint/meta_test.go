package lint_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
)

// metaSchema resolves a published meta-schema, from the copy that jsonschema-go
// ships, and returns the keywords that it names.
func metaSchema(t *testing.T, folder string) (*jsonschema.Resolved, []string) {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/jsonschema-go").Output()
	require.NoError(t, err)
	var keywords []string
	load := func(name string) (*jsonschema.Schema, error) {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "jsonschema", "meta-schemas", folder, name+".json"))
		require.NoError(t, err)
		s := new(jsonschema.Schema)
		require.NoError(t, json.Unmarshal(data, s))
		for keyword := range s.Properties {
			keywords = append(keywords, keyword)
		}
		return s, nil
	}
	root, _ := load("schema")
	resolved, err := root.Resolve(&jsonschema.ResolveOptions{Loader: func(u *url.URL) (*jsonschema.Schema, error) {
		return load(strings.TrimPrefix(u.Path, "/draft/2020-12/"))
	}})
	require.NoError(t, err)
	return resolved, keywords
}

func TestMalformedIsWhatTheMetaSchemaRefuses(t *testing.T) {
	values := strings.Fields(`null true 0 1 1.0 -1 1.5 "" "a" "string" "a#b" "1" [] [1] ["a"] ["a","a"] ["string","null"] ["null","null"]
		[{}] [true] [{"type":1}] {} {"type":1} {"a":1} {"a":true} {"a":{}} {"a":["b"]} {"a":["b","b"]} {"a":{"type":1}}`)
	for folder, dialect := range map[string]string{"draft7": draft07, "draft2020-12": draft2020} {
		meta, keywords := metaSchema(t, folder)
		require.Greater(t, len(keywords), 40)
		for _, keyword := range keywords {
			for _, value := range values {
				doc := fmt.Appendf(nil, `{%s,"properties":{"p":{%q:%s}}}`, dialect, keyword, value)
				var decoded any
				require.NoError(t, json.Unmarshal(doc, &decoded))
				refused := slices.ContainsFunc(lint.Input(doc), func(f lint.Finding) bool { return f.Rule == "malformed" })
				assert.Equal(t, meta.Validate(decoded) != nil, refused, "%s", doc)
			}
		}
	}
}
