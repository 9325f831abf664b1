package action_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

type wood string

type size struct {
	action.Union
	Metres *float64 `title:"Metres"`
	Named  *string  `enum:"S,L" title:"Name"`
	Text   *text
}

type base struct {
	Legs int `json:"legs" title:"Legs" minimum:"1"`
}

type everything struct {
	base
	Note    *string `json:"note" title:"Note" description:"Anything."`
	Wood    wood    `json:"wood" enum:"oak"`
	Coats   *uint8  `json:"coats" enum:"0,2" title:"Coats"`
	Dry     bool    `json:"dry" enum:"false"`
	Price   float64 `json:"price" multipleOf:"0.01" maximum:"100"`
	Whole   float32 `json:"whole" integer:"true"`
	Code    string  `json:"code" minLength:"1" maxLength:"2"`
	Parts   []text  `json:"parts" minItems:"1" maxItems:"2"`
	Size    *size   `json:"size" title:"Size"`
	Empty   none
	Small   int8 `json:"small"`
	Big     int64
	Skipped chan int `json:"-"`
}

func schemasOf[T any]() (action.Schemas, error) {
	all, err := props(action.New(spec("/props/x"), echo[T])).Schemas()
	if err != nil {
		return action.Schemas{}, err
	}
	return all[0], nil
}

func mistake[T any]() error {
	_, err := schemasOf[T]()
	return err
}

// validate asks a validator that is not ours.
func validate(t testing.TB, document []byte, instance string) error {
	var s jsonschema.Schema
	require.NoError(t, json.Unmarshal(document, &s))
	resolved, err := s.Resolve(nil)
	require.NoError(t, err)
	var value any
	require.NoError(t, json.Unmarshal([]byte(instance), &value))
	return resolved.Validate(value)
}

func TestSchemaForms(t *testing.T) {
	got, err := schemasOf[everything]()
	require.NoError(t, err)
	const part = `{"type":"object","properties":{"s":{"type":"string"}},"required":["s"],"additionalProperties":false}`
	want := `{"type":"object","properties":{
		"legs":{"type":"integer","title":"Legs","minimum":1},
		"note":{"title":"Note","description":"Anything.","anyOf":[{"type":"string"},{"type":"null"}]},
		"wood":{"type":"string","const":"oak"},
		"coats":{"title":"Coats","anyOf":[{"type":"integer","const":0},{"type":"integer","const":2},{"type":"null"}]},
		"dry":{"type":"boolean","const":false},
		"price":{"type":"number","maximum":100,"multipleOf":0.01},
		"whole":{"type":"integer"},
		"code":{"type":"string","minLength":1,"maxLength":2},
		"parts":{"type":"array","minItems":1,"maxItems":2,"items":` + part + `},
		"size":{"title":"Size","anyOf":[{"type":"number","title":"Metres"},
			{"type":"string","title":"Name","const":"S"},{"type":"string","title":"Name","const":"L"},` + part + `,{"type":"null"}]},
		"Empty":{"type":"object","properties":{},"required":[],"additionalProperties":false},
		"small":{"type":"integer"},
		"Big":{"type":"integer"}},
		"required":["legs","note","wood","coats","dry","price","whole","code","parts","size","Empty","small","Big"],
		"additionalProperties":false}`
	want = strings.Join(strings.Fields(want), "")
	data, err := json.Marshal(got)
	require.NoError(t, err)
	assert.Equal(t, `{"id":"x","inputSchema":`+want+`,"outputSchema":`+want+`}`, string(data))
}

type (
	field[T any] struct{ F T }
	tree         struct{ Kids []tree }
	loop         []loop
	ruled        struct{ A int }
	conditional  struct{ A *int }
	shouting     string
)

func (*ruled) Rules(*schema.Faults)                { panic("never run") }
func (conditional) Conditions() []schema.Condition { return nil }
func (s shouting) MarshalText() ([]byte, error)    { return []byte(s), nil }

func TestRefusedTypes(t *testing.T) {
	for want, errs := range map[string][]error{
		"not a JSON object":   {mistake[string](), mistake[*text](), mistake[[]text](), mistake[size]()},
		"could hold anything": {mistake[field[any]](), mistake[field[[]error]](), mistake[field[json.RawMessage]]()},
		"contains itself":     {mistake[tree](), mistake[field[loop]]()},
		"no fixed keys":       {mistake[field[map[string]int]]()},
		"convert it in the":   {mistake[field[time.Time]](), mistake[field[*shouting]](), mistake[struct{ time.Time }](), mistake[field[json.Number]]()},
		"cannot show":         {mistake[field[contracts.Timestamp]](), mistake[ruled](), mistake[struct{ ruled }](), mistake[field[conditional]]()},
		"is a tuple":          {mistake[field[[2]int]]()},
		"has no JSON form": {
			mistake[field[func()]](), mistake[field[chan int]](), mistake[field[complex64]](),
			mistake[field[uintptr]](), mistake[field[unsafe.Pointer]](),
		},
		"use a string":     {mistake[field[[]byte]]()},
		"use one pointer":  {mistake[field[**int]]()},
		"unexported field": {mistake[struct{ _ int }]()},
		"embedded pointer": {mistake[struct{ *text }]()},
		"json options": {mistake[struct {
			A *int `json:"a,omitempty"`
		}](), mistake[struct {
			A *int `json:"a,omitzero"`
		}](), mistake[struct {
			A int `json:"a,string"`
		}]()},
		"unsafe in JavaScript": {mistake[struct {
			A int `json:"__proto__"`
		}](), mistake[struct {
			A int `json:"prototype"`
		}](), mistake[struct {
			A int `json:"constructor"`
		}]()},
		"declared twice": {mistake[struct {
			base
			Again int `json:"legs"`
		}]()},
		"first alternative that fits": {mistake[field[struct {
			action.Union `discriminator:"s"`
			A            *text
		}]]()},
		"make it a pointer": {mistake[field[struct {
			action.Union
			A int
		}]]()},
		"has no alternatives": {mistake[field[struct{ action.Union }]]()},
	} {
		for i, err := range errs {
			assert.ErrorContains(t, err, want, "case %d", i)
		}
	}
	assert.ErrorContains(t, mistake[struct{ Top tree }](), `action "/props/x": input: struct{…}.Top: `+
		`action_test.tree.Kids: action_test.tree contains itself; refer to the inner value by an id`)
}

// A uuid is declared as the usual packages declare theirs.
type uuid [16]byte

func (uuid) MarshalText() ([]byte, error) { return nil, nil }
func (*uuid) UnmarshalText([]byte) error  { return nil }

func TestEverydayGoIsLeftToToolFunc(t *testing.T) {
	for cure, errs := range map[string][]error{
		"use a string": {
			mistake[field[uuid]](), mistake[field[*uuid]](), mistake[field[[]uuid]](), mistake[field[[16]byte]](), mistake[field[[]byte]](),
			mistake[field[time.Time]](), mistake[field[net.IP]](), mistake[field[netip.Addr]](), mistake[field[slog.Level]](),
		},
		"use a concrete type": {mistake[field[any]]()},
		"use a struct":        {mistake[field[map[string]any]]()},
		"by an id":            {mistake[tree]()},
		"use a pointer": {mistake[struct {
			A schema.Optional[int] `json:"a,omitzero"`
		}](), mistake[struct {
			A *int `json:"a,omitempty"`
		}]()},
		"check the items in the handler": {mistake[enumOnSlice]()},
		"no such tag": {mistake[struct {
			A string `format:"uuid"`
		}](), mistake[struct {
			A string `examples:"a"`
		}](), mistake[struct {
			A string `deprecated:"true"`
		}](), mistake[struct {
			A float64 `exclusiveMinimum:"0"`
		}](), mistake[struct {
			A float64 `exclusiveMaximum:"1"`
		}](), mistake[struct {
			A string `jsonschema:"A name."`
		}](), mistake[struct {
			A string `db:"a"`
		}]()},
		"give the field a name": {mistake[struct {
			text `yaml:",inline"`
		}]()},
	} {
		for i, err := range errs {
			assert.ErrorContains(t, err, cure, "case %d", i)
			assert.ErrorContains(t, err, "mcp.ToolFunc", "%s, case %d", cure, i)
		}
	}
	assert.ErrorContains(t, mistake[field[schema.Optional[int]]](), "use a pointer")
	for _, err := range []error{mistake[field[[]error]](), mistake[field[map[string]chan int]](), mistake[misspelt](), mistake[[]text]()} {
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "ToolFunc", "it would refuse this too")
	}
}

type (
	minimumOnString struct {
		A string `minimum:"1"`
	}
	lengthOnSlice struct {
		A []string `maxLength:"1"`
	}
	enumOnSlice struct {
		A []string `enum:"a"`
	}
	limitOnPointer struct {
		A *string `maxLength:"1"`
	}
	limitOnEnum struct {
		A int `enum:"1,2" minimum:"1"`
	}
	limitOnUnion struct {
		A size `minimum:"1"`
	}
	misspelt struct {
		A int `maxium:"1"`
	}
	withDefault struct {
		A int `default:"1" minimum:"1"`
	}
	withPattern struct {
		A string `pattern:"a"`
	}
	blankTitle struct {
		A int `title:" "`
	}
	blankLiteral struct {
		A string `enum:"a,"`
	}
	spacedLiteral struct {
		A string `enum:"oak, pine"`
	}
	repeatedLiteral struct {
		A float64 `enum:"1,1.0"`
	}
	infinite struct {
		A float64 `maximum:"Inf"`
	}
	zeroStep struct {
		A float64 `multipleOf:"0"`
	}
	negativeLength struct {
		A string `minLength:"-1"`
	}
	fractionalCount struct {
		A []int `maxItems:"1.5"`
	}
	crossed struct {
		A int `minimum:"2" maximum:"1"`
	}
	notInteger struct {
		A float64 `integer:"false"`
	}
)

func TestRefusedTags(t *testing.T) {
	for want, errs := range map[string][]error{
		"does not apply": {
			mistake[minimumOnString](), mistake[lengthOnSlice](), mistake[enumOnSlice](),
			mistake[limitOnPointer](), mistake[limitOnEnum](), mistake[limitOnUnion](),
		},
		"no such tag; use one of": {mistake[misspelt](), mistake[withDefault](), mistake[withPattern]()},
		"blank":                   {mistake[blankTitle](), mistake[blankLiteral]()},
		"remove the space":        {mistake[spacedLiteral]()},
		"listed twice":            {mistake[repeatedLiteral]()},
		"finite":                  {mistake[infinite]()},
		"above zero":              {mistake[zeroStep]()},
		"whole number":            {mistake[negativeLength](), mistake[fractionalCount]()},
		"above its maximum":       {mistake[crossed]()},
		`must be "true"`:          {mistake[notInteger]()},
	} {
		for i, err := range errs {
			assert.ErrorContains(t, err, want, "case %d", i)
			assert.Regexp(t, `action_test\.\w+\.A: tag \w+: `, err, "it names the type and the field")
		}
	}
}

type (
	five[T any] = [][][][][]T
	ten[T any]  struct{ A, B, C, D, E, F, G, H, I, J T }
)

func TestSchemaLimits(t *testing.T) {
	type slices19 = five[five[five[[][][][]string]]]
	assert.NoError(t, mistake[field[slices19]]())
	assert.ErrorContains(t, mistake[field[[]slices19]](), "more than 20 deep")
	assert.ErrorContains(t, mistake[field[*slices19]](), "more than 20 deep")

	// ten[ten[string]] is 111 nodes, so with the root these are 1,000.
	type nine struct{ A, B, C, D, E, F, G, H, I ten[ten[string]] }
	assert.NoError(t, mistake[nine](), "input and output count apart")
	assert.NoError(t, mistake[struct{ nine }]())
	assert.ErrorContains(t, mistake[struct {
		nine
		J bool
	}](), "more than 1000 nodes")
	assert.ErrorContains(t, mistake[ten[[]ten[[]ten[[]ten[[]ten[[]ten[[]ten[[]ten[[]ten[int]]]]]]]]]](), "more than 1000 nodes")
}

const validEverything = `{"legs":4,"note":null,"wood":"oak","coats":0,"dry":false,"price":19.99,"whole":2,"code":"😀😀",` +
	`"parts":[{"s":"a"}],"size":"L","Empty":{},"small":127,"Big":9007199254740991}`

func TestInputIsChecked(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		h := newHost(t, action.New(spec("/props/x"), echo[everything]))
		spelt := strings.Replace(validEverything, `"legs":4`, `"legs":4.0`, 1)
		assert.Equal(t, validEverything, call(t.Context(), h, ada, "x", spelt).is(t, 200, "").at("output"))

		for _, c := range []struct{ from, to, path string }{
			{`19.99`, `0.005`, "/price"},
			{`19.99`, `"5"`, "/price"},
			{`"note":null,`, ``, "/note"},
			{`"s":"a"`, `"s":"a","t":1`, "/parts/0/t"},
			{`"legs"`, `"Legs"`, "/Legs"},
			{`"legs":4`, `"legs":4,"legs":4`, "/legs"},
			{`"legs":4`, `"legs":4.5`, "/legs"},
			{`"legs":4`, `"legs":null`, "/legs"},
			{`"whole":2`, `"whole":2.5`, "/whole"},
			{`"oak"`, `"` + secret + `"`, "/wood"},
			{`"oak"`, `""`, "/wood"},
			{`😀😀`, `abc`, "/code"},
			{`"L"`, `"M"`, "/size"},
			{`127`, `128`, "/small"},
			{`9007199254740991`, `9007199254740992`, "/Big"},
		} {
			r := call(t.Context(), h, ada, "x", strings.Replace(validEverything, c.from, c.to, 1)).is(t, 400, mcp.CodeInvalidArguments)
			assert.Contains(t, r.at("faults"), `"path":"`+c.path+`"`, c.to)
		}
	})
}

func TestUnionTakesTheFirstMatch(t *testing.T) {
	type number struct {
		action.Union
		Whole *int
		Any   *float64
	}
	var got []number
	h := newHost(t, action.New(spec("/props/x"), func(_ context.Context, _ *action.Call, in field[[]number]) (field[[]number], error) {
		got = in.F
		return field[[]number]{}, nil
	}), action.New(spec("/props/both"), func(context.Context, *action.Call, none) (field[number], error) {
		return field[number]{number{Whole: new(1), Any: new(1.0)}}, nil
	}), action.New(spec("/props/neither"), func(context.Context, *action.Call, none) (field[number], error) {
		return field[number]{}, nil
	}))
	assert.Equal(t, `{"F":[]}`, overHTTP(t.Context(), h, ada, "x", `{"F":[1,1.5]}`).at("output"), "a nil slice is []")
	assert.Equal(t, []number{{Whole: new(1)}, {Any: new(1.5)}}, got)
	overHTTP(t.Context(), h, ada, "both", "").is(t, 500, mcp.CodeUnavailable)
	overHTTP(t.Context(), h, ada, "neither", "").is(t, 500, mcp.CodeUnavailable)
}

// FuzzPost requires that any body is either refused without being quoted, or
// gives an input that fits the schema and is accepted again unchanged.
func FuzzPost(f *testing.F) {
	f.Add(validEverything)
	f.Add(`{"size":{"s":"` + secret + `","s":1},"` + secret + `":1}`)
	f.Add("\xff")
	plugin := action.Plugin{Namespace: "props", Actions: []action.Action{action.New(spec("/props/x"), echo[everything])}}
	set, err := action.NewSet(nil, plugin)
	require.NoError(f, err)
	schemas, err := plugin.Schemas()
	require.NoError(f, err)
	// The other validator divides in binary, so it has no say on multiples.
	document := strings.Replace(string(schemas[0].Input), `,"multipleOf":0.01`, "", 1)
	f.Fuzz(func(t *testing.T, body string) {
		h := &host{t: t, set: set}
		r := overHTTP(t.Context(), h, ada, "x", body)
		if r.status != 200 {
			require.Contains(t, []int{400, 413}, r.status)
			require.NotContains(t, r.body, secret)
			return
		}
		require.NoError(t, validate(t, []byte(document), r.at("input")))
		require.Equal(t, r, overHTTP(t.Context(), h, ada, "x", r.at("input")))
	})
}

func TestEnumOfOneValueTakesLimits(t *testing.T) {
	type stool struct {
		Legs int    `json:"legs" enum:"3" minimum:"1"`
		Wood string `json:"wood" enum:"oak" maxLength:"8"`
	}
	declared := action.New(spec("/props/x"), echo[stool])
	schemas, err := props(declared).Schemas()
	require.NoError(t, err)
	assert.JSONEq(t, `{"legs":{"type":"integer","const":3},"wood":{"type":"string","const":"oak"}}`,
		reply{body: string(schemas[0].Input)}.at("properties"))

	h := newHost(t, declared)
	overMCP(t.Context(), h, ada, "x", `{"legs":3,"wood":"oak"}`).is(t, 200, "")
	assert.Equal(t, 400, overMCP(t.Context(), h, ada, "x", `{"legs":4,"wood":"oak"}`).status)
}
