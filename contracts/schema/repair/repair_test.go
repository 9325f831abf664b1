package repair_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/schematest"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
)

const toolSchema = `{"type":"object","additionalProperties":false,"required":["query"],"properties":{
	"query":   {"type":"string","minLength":1},
	"limit":   {"type":"integer"},
	"scale":   {"type":"number"},
	"exact":   {"type":"boolean"},
	"note":    {"type":"string"},
	"locale":  {"type":"string","pattern":"^[a-z]+$"},
	"mode":    {"anyOf":[{"type":"string","const":"a"},{"type":"string","const":"b"}]},
	"ranker":  {"type":"string","minLength":1},
	"parent":  {"anyOf":[{"type":"integer"},{"type":"null"}]},
	"either":  {"type":["string","integer"]},
	"layers":  {"anyOf":[{"type":"string","enum":["all"]},{"type":"array","items":{"type":"string"}}]},
	"width":   {"anyOf":[{"type":"string","pattern":"^[0-9]+px$"},{"type":"string","format":"uuid"},{"type":"integer"}]},
	"code":    {"type":["string","object"],"maxLength":2},
	"any":     {"type":["object","array","string","number","boolean","null"]},
	"remote":  {"$ref":"https://example.com/s.json"},
	"tags":    {"type":"array","items":{"type":"string"}},
	"point":   {"type":"array","prefixItems":[{"type":"string"}],"items":{"type":"number"}},
	"counts":  {"type":"object","additionalProperties":{"type":"integer"}},
	"filters": {"type":"object","properties":{"max":{"type":"integer"}}},
	"child":   {"$ref":"#"},
	"files":   {"type":"array","items":{"$ref":"#/$defs/file"}},
	"file":    {"$ref":"#/$defs/file"},
	"shape":   {"oneOf":[
		{"type":"object","additionalProperties":false,"properties":{"kind":{"const":"box"},"size":{"type":"number"}}},
		{"type":"object","additionalProperties":false,"properties":{"kind":{"const":"shirt"},"size":{"type":"string"}}}]}},
	"$defs":{"file":{"type":"object","properties":{"bytes":{"type":"integer"},
		"rights":{"type":"object","properties":{"owned":{"type":"boolean"},"note":{"type":"string","minLength":1}}}}}}}`

func newRepairer(t testing.TB) *repair.Repairer {
	r, err := repair.New([]byte(toolSchema), &repair.Options{
		Untouched: []string{"/file/rights", "/files/*/rights"},
		Narrowing: []string{"/ranker", "/filters"},
	})
	require.NoError(t, err)
	return r
}

func TestRepairs(t *testing.T) {
	r := newRepairer(t)
	for name, c := range map[string]struct{ args, want, changes string }{
		"absent arguments":     {``, `{}`, `[{ no-arguments}]`},
		"null arguments":       {" null\n", `{}`, `[{ no-arguments}]`},
		"null optional":        {`{"limit":null,"query":"q"}`, `{"query":"q"}`, `[{/limit null-removed}]`},
		"null at depth":        {`{"child":{"files":[{"bytes":null}]}}`, `{"child":{"files":[{}]}}`, `[{/child/files/0/bytes null-removed}]`},
		"null ranker":          {`{"ranker":null}`, `{}`, `[{/ranker null-removed}]`},
		"empty optionals":      {`{"locale":"","mode":"","file":""}`, `{}`, `[{/locale empty-removed} {/mode empty-removed} {/file empty-removed}]`},
		"object as string":     {`{"filters":" {\"max\": 1}"}`, `{"filters":{"max":1}}`, `[{/filters json-decoded}]`},
		"array as string":      {`{"tags":"[\"5\"]"}`, `{"tags":["5"]}`, `[{/tags json-decoded}]`},
		"all as string":        {`"{\"limit\":\"5\"}"`, `{"limit":5}`, `[{ json-decoded} {/limit literal-decoded}]`},
		"literals":             {`{"exact":"true","parent":"-7"}`, `{"exact":true,"parent":-7}`, `[{/exact literal-decoded} {/parent literal-decoded}]`},
		"spellings are kept":   {`{"scale":"1.50","limit":1e2,"note":"\u0041"}`, `{"scale":1.50,"limit":1e2,"note":"\u0041"}`, `[{/scale literal-decoded}]`},
		"tuple":                {`{"point":["1","2"]}`, `{"point":["1",2]}`, `[{/point/1 literal-decoded}]`},
		"union with a word":    {`{"layers":"[\"base\",\"trim\"]"}`, `{"layers":["base","trim"]}`, `[{/layers json-decoded}]`},
		"union with a pattern": {`{"width":"5"}`, `{"width":5}`, `[{/width literal-decoded}]`},
		"union with a length":  {`{"code":"{ }"}`, `{"code":{}}`, `[{/code json-decoded}]`},
		"map keys are hidden": {
			`{"counts":{"secret":"1"}}`, `{"counts":{"secret":1}}`, `[{/counts/* literal-decoded}]`},
		"discriminator last": {
			`{"shape":{"size":"2","kind":"box"}}`, `{"shape":{"size":2,"kind":"box"}}`, `[{/shape/size literal-decoded}]`},
		"rights in a decoded object": {
			`{"file":"{\"bytes\":\"1\",\"rights\":{\"owned\":\"true\",\"note\":null}}"}`,
			`{"file":{"bytes":1,"rights":{"owned":"true","note":null}}}`,
			`[{/file json-decoded} {/file/bytes literal-decoded}]`},
	} {
		t.Run(name, func(t *testing.T) {
			args := []byte(c.args)
			got, changes := r.Repair(args)
			assert.Equal(t, c.want, string(got))
			assert.Equal(t, c.changes, fmt.Sprint(changes))
			assert.Equal(t, c.args, string(args))
		})
	}
}

func nested(depth int, innermost string) string {
	return strings.Repeat(`{"child":`, depth-1) + innermost + strings.Repeat(`}`, depth-1)
}

func TestLeavesAlone(t *testing.T) {
	r := newRepairer(t)
	for name, args := range map[string]string{
		"valid arguments":        `{ "query": "5", "limit": 5 }`,
		"null required":          `{"query":null}`,
		"null that is allowed":   `{"parent":null}`,
		"null item":              `{"tags":[null]}`,
		"null map entry":         `{"counts":{"a":null}}`,
		"empty required":         `{"query":""}`,
		"empty that is allowed":  `{"note":""}`,
		"empty ranker":           `{"ranker":""}`,
		"empty constraints":      `{"filters":""}`,
		"empty constraint":       `{"filters":{"max":""}}`,
		"string that is allowed": `{"either":"5","note":"{}","shape":{"kind":"shirt","size":"2"}}`,
		"word of a union":        `{"layers":"all","width":"5px","code":"{}"}`,
		"any JSON":               `{"any":null,"child":{"any":"[1]"}}`,
		"ambiguous branch":       `{"shape":{"size":"2"}}`,
		"remote schema":          `{"remote":null}`,
		"encoded twice":          `{"filters":"\"{}\""}`,
		"string of another type": `{"tags":"{}","filters":"[]","exact":"1","limit":"true"}`,
		"inexact literals":       `{"limit":" 5","scale":"+1","exact":"True","parent":"05"}`,
		"fraction for integer":   `{"limit":"1.5"}`,
		"the text null":          `{"parent":"null","limit":"null","locale":"null","tags":["null"]}`,
		"all the text null":      `"null"`,
		"unknown key":            `{"Limit":"5","other":null}`,
		"nested field sent flat": `{"max":"5"}`,
		"file as a bare string":  `{"file":"chat_upload://image_0"}`,
		"rights":                 `{"file":{"rights":{"owned":"true","note":""}}}`,
		"null rights":            `{"file":{"rights":null}}`,
		"rights as string":       `{"files":[{"rights":"{\"owned\":true}"}]}`,

		"duplicate key":           `{"limit":null,"limit":5}`,
		"duplicate key in string": `{"filters":"{\"max\":1,\"max\":2}"}`,
		"invalid UTF-8":           "{\"limit\":null,\"note\":\"\xff\"}",
		"lone surrogate":          `{"limit":null,"note":"\ud800"}`,
		"trailing data":           `{"limit":null} {}`,
		"trailing data in string": `{"filters":"{} {}"}`,
		"cut short":               `{"limit":null`,
		"too long":                `{"limit":null,"note":"` + strings.Repeat("x", 1<<20) + `"}`,
		"too deep":                nested(65, `{"limit":null}`),
		"too deep once decoded":   nested(64, `{"child":"{}"}`),
	} {
		t.Run(name, func(t *testing.T) {
			got, changes := r.Repair([]byte(args))
			assert.Equal(t, args, string(got))
			assert.Empty(t, changes)
		})
	}
}

func TestRepairsAtTheDepthLimit(t *testing.T) {
	got, _ := newRepairer(t).Repair([]byte(nested(64, `{"limit":null}`)))
	assert.Equal(t, nested(64, `{}`), string(got))
}

func TestNew(t *testing.T) {
	_, err := repair.New([]byte(`[]`), nil)
	assert.ErrorContains(t, err, "a schema is an object")
	_, err = repair.New([]byte(`{}`), &repair.Options{Untouched: []string{"rights"}})
	assert.ErrorContains(t, err, "Untouched")
	_, err = repair.New([]byte(`{}`), &repair.Options{Narrowing: []string{"/a~"}})
	assert.ErrorContains(t, err, "Narrowing")
	for name, template := range schematest.FanOutTemplates {
		r, err := repair.New(schematest.FanOut(60, template, `{"type":"string"}`), nil)
		require.NoError(t, err, name)
		got, _ := r.Repair([]byte(`"{}"`))
		assert.Equal(t, `{}`, string(got), name)
	}
}

func TestConcurrentUse(t *testing.T) {
	r := newRepairer(t)
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			got, _ := r.Repair(fmt.Appendf(nil, `{"shape":{"kind":"box","size":"%d"}}`, i))
			assert.Equal(t, fmt.Sprintf(`{"shape":{"kind":"box","size":%d}}`, i), string(got))
		})
	}
	wg.Wait()
}

func TestNeverChangesValidArguments(t *testing.T) {
	repaired := 0
	for seed := range uint64(1500) {
		src := schematest.New(seed)
		doc := schematest.JSON(t, src.Schema())
		fits := schematest.Judge(t, doc)
		r, err := repair.New(doc, nil)
		require.NoError(t, err)
		for range 30 {
			v := src.Object(3)
			args := schematest.JSON(t, v)
			if _, changes := r.Repair(args); len(changes) > 0 {
				require.False(t, fits(v), "seed %d: %s\n%s\n%v", seed, doc, args, changes)
				repaired++
			}
		}
	}
	assert.Greater(t, repaired, 100, "too few repairs to show anything")
}

func FuzzRepair(f *testing.F) {
	const secret = "s3cr3t"
	r := newRepairer(f)
	f.Add(`{"limit":"5","locale":"","file":"{\"rights\":{\"owned\":\"true\"}}","counts":{"` + secret + `":"1"}}`)
	f.Add(strconv.Quote(`{"shape":{"kind":"box","size":"2"},"child":{"tags":null}}`))
	f.Fuzz(func(t *testing.T, args string) {
		once, changes := r.Repair([]byte(args))
		if len(changes) == 0 {
			require.Equal(t, args, string(once))
			return
		}
		require.True(t, json.Valid(once))
		require.NotContains(t, fmt.Sprint(changes), secret)
		for _, c := range changes {
			require.False(t, strings.HasPrefix(c.Path, "/file/rights"))
		}
		_, again := r.Repair(once)
		require.Empty(t, again)
	})
}
