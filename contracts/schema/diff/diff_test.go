package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/contracts/schema/internal/schematest"
)

type comparer func(before, after json.RawMessage) ([]diff.Change, error)

// summary returns the class and path of each change.
func summary(t *testing.T, compare comparer, before, after string) string {
	t.Helper()
	changes, err := compare([]byte(before), []byte(after))
	require.NoError(t, err)
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(c.Class, " ", c.Path)))
	}
	return strings.Join(slices.Compact(lines), ", ")
}

const (
	draft07 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	box     = `{"type":"object","properties":{"kind":{"const":"box"},"size":{"maximum":9}},"required":["kind"]}`
	ball    = `{"type":"object","properties":{"kind":{"const":"ball"}},"required":["kind"]}`
)

func TestNarrowing(t *testing.T) {
	for name, c := range map[string]struct{ wide, narrow, path string }{
		"type":             {`{"type":["string","null"]}`, `{"type":"string"}`, ""},
		"nullable":         {`{"anyOf":[{"type":"string","maxLength":3},{"type":"null"}]}`, `{"type":"string","maxLength":3}`, ""},
		"integer":          {`{"type":"number"}`, `{"type":"integer"}`, ""},
		"enum":             {`{"enum":["a","b"]}`, `{"const":"a"}`, ""},
		"enum added":       {`{"type":"string"}`, `{"type":"string","enum":["a"]}`, ""},
		"constants":        {`{"anyOf":[{"const":"a"},{"const":"b"},{"const":"c"}]}`, `{"anyOf":[{"const":"c"},{"const":"a"}]}`, ""},
		"boolean":          {`{"type":"boolean"}`, `{"const":true}`, ""},
		"exclusive":        {`{"minimum":0}`, `{"exclusiveMinimum":0}`, ""},
		"large integers":   {`{"maximum":9007199254740993}`, `{"maximum":9007199254740992}`, ""},
		"length":           {`{}`, `{"maxLength":3}`, ""},
		"pattern":          {`{}`, `{"pattern":"a"}`, ""},
		"unique":           {`{"uniqueItems":false}`, `{"uniqueItems":true}`, ""},
		"required":         {`{}`, `{"required":["a/b"]}`, "/properties/a~1b"},
		"dependency":       {`{}`, `{"dependentRequired":{"a":["b"]}}`, ""},
		"closed":           {`{}`, `{"additionalProperties":false}`, "/additionalProperties"},
		"key of open":      {`{}`, `{"properties":{"a":{"type":"string"}}}`, "/properties/a"},
		"map keys":         {`{}`, `{"propertyNames":{"maxLength":3}}`, "/propertyNames"},
		"items":            {`{"items":{"minimum":0}}`, `{"items":{"minimum":1}}`, "/items"},
		"tuple":            {`{"prefixItems":[{},{}]}`, `{"prefixItems":[{},{"minimum":1}]}`, "/prefixItems/1"},
		"draft-07 tuple":   {`{"items":[{}]}`, `{"items":[{}],"additionalItems":false}`, "/items"},
		"condition":        {`{"allOf":[{"not":{"const":1}}]}`, `{"allOf":[{"if":{"const":2},"then":false},{"not":{"const":1}}]}`, ""},
		"branch":           {`{"oneOf":[` + ball + `,` + box + `]}`, `{"oneOf":[` + box + `]}`, "/oneOf/0"},
		"inside a branch":  {`{"oneOf":[` + box + `,` + ball + `]}`, `{"oneOf":[` + strings.Replace(box, "9", "8", 1) + `,` + ball + `]}`, "/oneOf/0/properties/size"},
		"behind an anchor": {`{"$ref":"#n","$defs":{"n":{"$anchor":"n"}}}`, `{"$ref":"#n","$defs":{"n":{"$anchor":"n","minimum":1}}}`, ""},
		"recursive": {
			`{"properties":{"next":{"$ref":"#"},"n":{"maximum":2}}}`,
			`{"properties":{"next":{"$ref":"#"},"n":{"maximum":1}}}`, "/properties/n"},
	} {
		t.Run(name, func(t *testing.T) {
			breaking, additive := strings.TrimSpace("breaking "+c.path), strings.TrimSpace("additive "+c.path)
			assert.Equal(t, breaking, summary(t, diff.Input, c.wide, c.narrow))
			assert.Equal(t, additive, summary(t, diff.Input, c.narrow, c.wide))
			assert.Equal(t, additive, summary(t, diff.Output, c.wide, c.narrow))
			assert.Equal(t, breaking, summary(t, diff.Output, c.narrow, c.wide))
		})
	}
}

func TestOptionalPropertyOfClosedObject(t *testing.T) {
	const without, with = `{"additionalProperties":false}`, `{"properties":{"a":{}},"additionalProperties":false}`
	assert.Equal(t, "additive /properties/a", summary(t, diff.Input, without, with))
	assert.Equal(t, "breaking /properties/a", summary(t, diff.Input, with, without))
	assert.Equal(t, "breaking /properties/a", summary(t, diff.Output, without, with), "a cached schema refuses the new key")
	assert.Equal(t, "breaking /properties/a", summary(t, diff.Output, with, without), "it promises less")
}

func TestSameOnBothSides(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"order and spelling":   {`{"required":["a","b"],"enum":[1,{"a":1,"b":2}]}`, `{"enum":[{"b":2,"a":1},1.0],"required":["b","a"]}`, ""},
		"moved to $defs":       {`{"items":` + box + `,"not":` + ball + `}`, `{"items":{"$ref":"#/$defs/a%20b"},"not":{"$ref":"#/$defs/c"},"$defs":{"a b":` + box + `,"c":` + ball + `}}`, ""},
		"branches reordered":   {`{"oneOf":[` + box + `,` + ball + `]}`, `{"anyOf":[` + ball + `,` + box + `]}`, ""},
		"sets in a rule":       {`{"not":{"enum":[1,2],"type":["number","null"]},"if":{"required":["a","b"]}}`, `{"not":{"enum":[2,1],"type":["null","number"]},"if":{"required":["b","a"]}}`, ""},
		"set changed":          {`{"not":{"enum":[1,2]}}`, `{"not":{"enum":[2,3]}}`, "unsure"},
		"rules reordered":      {`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{"anyOf":[{"required":["b"]},{"required":["a"]}]}`, ""},
		"reordered, changed":   {`{"not":{"anyOf":[{"$ref":"#/$defs/a"},false]},"$defs":{"a":{"const":1}}}`, `{"not":{"anyOf":[false,{"$ref":"#/$defs/a"}]},"$defs":{"a":{"const":2}}}`, "unsure"},
		"enum as constants":    {`{"enum":["a","b",null]}`, `{"anyOf":[{"const":"b"},{"const":"a"},{"type":"null"}]}`, ""},
		"default dialect":      {`{"$schema":"https://json-schema.org/draft/2020-12/schema"}`, `{"minLength":0}`, ""},
		"other dialect":        {`{` + draft07 + `,"type":"object"}`, `{"type":"object"}`, ""},
		"tuple in its dialect": {`{` + draft07 + `,"items":[{"minimum":1}],"additionalItems":false}`, `{"prefixItems":[{"minimum":1}],"items":false}`, ""},
		"tuple out of dialect": {`{` + draft07 + `,"items":[{}]}`, `{"items":[{}]}`, "unsure"},
		"keyword comes alive":  {`{` + draft07 + `,"dependentRequired":{"a":["b"]}}`, `{"dependentRequired":{"a":["b"]}}`, "unsure"},
		"sibling comes alive":  {`{` + draft07 + `,"items":{"$ref":"#","minimum":1}}`, `{"items":{"$ref":"#","minimum":1}}`, "unsure"},
		"unknown dialect":      {`{}`, `{"$schema":"urn:mine"}`, "unsure"},
		"default of null":      {`{"default":null}`, `{}`, ""},
		"prose":                {`{"description":"a"}`, `{"description":"b"}`, "prose"},
		"property named so":    {`{"properties":{"title":{"title":"a"}}}`, `{"properties":{"title":{"title":"b"}}}`, "prose /properties/title"},
		"same remote":          {`{"$ref":"https://example.com/a"}`, `{"$ref":"https://example.com/a","title":"A"}`, "prose"},
		"default changed":      {`{"default":1}`, `{"default":2}`, "breaking"},
		"default of a union":   {`{"default":1,"anyOf":[{"type":"number"},{"type":"null"}]}`, `{"default":2,"anyOf":[{"type":"number"},{"type":"null"}]}`, "breaking"},
		"default removed":      {`{"default":1}`, `{}`, "breaking"},
		"default added":        {`{}`, `{"default":1}`, "unsure"},
		"pattern changed":      {`{"pattern":"a"}`, `{"pattern":"b"}`, "unsure"},
		"other remote":         {`{"$ref":"https://example.com/a"}`, `{"$ref":"https://example.com/b"}`, "unsure"},
		"unknown keyword":      {`{}`, `{"nullable":true}`, "unsure"},
		"malformed keyword":    {`{"exclusiveMinimum":true}`, `{"exclusiveMinimum":false}`, "unsure"},
		"overlapping oneOf":    {`{"oneOf":[{"required":["a"]}]}`, `{"oneOf":[{"required":["a"]},{"required":["b"]}]}`, "unsure"},
		"ref in a condition":   {`{"not":{"$ref":"#/$defs/a"},"$defs":{"a":{"const":1}}}`, `{"not":{"$ref":"#/$defs/a"},"$defs":{"a":{"const":2}}}`, "unsure"},
		"ref by $id":           {`{"$ref":"urn:a","$defs":{"a":{"$id":"urn:a"}}}`, `{"$ref":"urn:a","$defs":{"a":{"$id":"urn:a","const":2}}}`, "unsure"},
		"ref loop":             {`{"$ref":"#"}`, `{"$ref":"#","title":"A"}`, "prose"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, summary(t, diff.Input, c.before, c.after))
			assert.Equal(t, c.want, summary(t, diff.Output, c.before, c.after))
		})
	}
}

func TestChangedNotReadsAsAChange(t *testing.T) {
	changes, err := diff.Input([]byte(`{"not":{"const":1}}`), []byte(`{"not":{"const":2}}`))
	require.NoError(t, err)
	assert.Equal(t, []diff.Change{{Class: diff.Unsure, Message: `keyword "not" changed`}}, changes)
}

func TestNotASchema(t *testing.T) {
	_, err := diff.Input([]byte(`1`), []byte(`{}`))
	assert.ErrorContains(t, err, "old schema")
	_, err = diff.Output([]byte(`{}`), []byte(`{`))
	assert.ErrorContains(t, err, "new schema")
}

func allSafe(t *testing.T, compare comparer, before, after json.RawMessage) bool {
	changes, err := compare(before, after)
	require.NoError(t, err)
	return !slices.ContainsFunc(changes, func(c diff.Change) bool { return !c.Class.Safe() })
}

func TestFanOut(t *testing.T) {
	for name, template := range schematest.FanOutTemplates {
		t.Run(name, func(t *testing.T) {
			before := schematest.FanOut(200, template, `{"type":"string"}`)
			after := schematest.FanOut(200, template, `{"type":"string","maxLength":1}`)
			assert.False(t, allSafe(t, diff.Input, before, after))
		})
	}
}

// Cycles of coprime lengths meet in every pair of their members.
func TestGivesUpAsUnsure(t *testing.T) {
	cycle := func(length int) string {
		return string(schematest.FanOut(length, `{"items":NEXT}`, `{"$ref":"#/$defs/0"}`))
	}
	assert.Equal(t, "unsure", summary(t, diff.Input, cycle(499), cycle(503)))
}

func TestNeverCallsABreakSafe(t *testing.T) {
	var breaks, safe int
	for seed := range uint64(2500) {
		src := schematest.New(seed)
		schema := src.Schema()
		mutant := src.Mutate(t, schema)
		if seed%4 == 0 {
			mutant = src.Mutate(t, mutant)
		}
		docs := [2]json.RawMessage{schematest.JSON(t, schema), schematest.JSON(t, mutant)}
		fits := [2]func(any) bool{schematest.Judge(t, docs[0]), schematest.Judge(t, docs[1])}
		var onlyFits [2]json.RawMessage
		for range 40 {
			v := src.Value(3)
			if first, second := fits[0](v), fits[1](v); first && !second {
				onlyFits[0] = schematest.JSON(t, v)
			} else if second && !first {
				onlyFits[1] = schematest.JSON(t, v)
			}
		}
		for i, witness := range onlyFits {
			wide, narrow := docs[i], docs[1-i]
			inputSafe := allSafe(t, diff.Input, wide, narrow)
			if witness != nil {
				breaks++
				require.False(t, inputSafe, "seed %d: %s fits\n%s\nbut not\n%s", seed, witness, wide, narrow)
				require.False(t, allSafe(t, diff.Output, narrow, wide), "seed %d: %s fits\n%s\nbut not\n%s", seed, witness, wide, narrow)
				changes, err := declared.Input(wide, narrow)
				require.NoError(t, err)
				require.True(t, slices.ContainsFunc(changes, func(c diff.Change) bool {
					return !c.Class.Safe() || c.Message == "property added" || strings.HasSuffix(c.Message, "never declared")
				}), "seed %d: only undeclared keys may be refused, but %s fits\n%s\nand not\n%s", seed, witness, wide, narrow)
			} else if inputSafe {
				safe++
			}
		}
	}
	t.Logf("%d breaks found; %d other changes called safe", breaks, safe)
	assert.Greater(t, breaks, 400, "too few breaks to show anything")
	assert.Greater(t, safe, 2500, "calling everything unsafe would pass too")
}

func FuzzDiff(f *testing.F) {
	for seed := range uint64(20) {
		src := schematest.New(seed)
		schema := src.Schema()
		f.Add([]byte(schematest.JSON(f, schema)), []byte(schematest.JSON(f, src.Mutate(f, schema))))
	}
	f.Fuzz(func(t *testing.T, before, after []byte) {
		if _, err := diff.Output(before, after); err == nil {
			changes, err := diff.Input(after, after)
			require.NoError(t, err)
			require.Empty(t, changes)
		}
	})
}
