package schema_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestNormalizeFillsInAndCopies(t *testing.T) {
	build := func() order {
		return order{
			Name: "a", Codes: []code{" oo "}, Shapes: []shape{{Box: &box{}}}, Price: new(math.Copysign(0, -1)),
			Labels: map[string]bool{"a": true}, Extra: json.RawMessage(`{ }`),
		}
	}
	in := build()
	out, err := schema.Normalize(in)
	require.NoError(t, err)
	data, err := json.Marshal(out)
	require.NoError(t, err)
	require.Equal(t, `{"format":"v1","name":"a","count":2,"price":0,"note":null,"codes":["00"],`+
		`"shapes":[{"kind":"box","sides":[]}],"labels":{"a":true},"extra":{},"packing":{"layers":1}}`, string(data))

	*out.Price, out.Labels["b"], out.Extra[0], out.Shapes[0].Box.Kind = 1, true, 'x', "x"
	require.Equal(t, build(), in)
}

// A buffer is a text struct that reuses its memory, as big.Int does.
type buffer struct{ text []byte }

func (buffer) Constraint() schema.Constraint {
	return schema.String{Clean: strings.TrimSpace, MinLength: 1}
}
func (b buffer) MarshalText() ([]byte, error) { return b.text, nil }
func (b *buffer) UnmarshalText(text []byte) error {
	b.text = append(b.text[:0], text...)
	return nil
}

func TestTextStructsShareNothing(t *testing.T) {
	given := buffer{[]byte(" a")}
	got, err := schema.Normalize(given)
	require.NoError(t, err)
	require.Equal(t, "a", string(got.text))
	require.Equal(t, " a", string(given.text))

	for range 2 {
		v, err := schema.Parse[struct {
			B buffer `default:"a"`
		}]([]byte(`{}`))
		require.NoError(t, err)
		require.Equal(t, "a", string(v.B.text))
		v.B.text[0] = 'z'
	}
}

func TestNormalizeRefuses(t *testing.T) {
	for want, change := range map[string]func(*order){
		"/name minLength":          func(o *order) { o.Name = "" },
		"/name syntax":             func(o *order) { o.Name = "\xff" },
		"/format const":            func(o *order) { o.Format = "v2" },
		"/count minimum":           func(o *order) { o.Count = -1 },
		"/price type":              func(o *order) { o.Price = new(math.NaN()) },
		"/agreed const":            func(o *order) { o.Agreed = new(false) },
		"/tags/1 uniqueItems":      func(o *order) { o.Tags = []string{"a", "a"} },
		"/tags maxItems":           func(o *order) { o.Tags = make([]string, 4) },
		"/corner/1 maximum":        func(o *order) { o.Corner = &[2]int64{0, 1 << 53} },
		"/shapes/0 anyOf":          func(o *order) { o.Shapes = []shape{{}} },
		"/shapes/1 anyOf":          func(o *order) { o.Shapes = []shape{{Box: &box{}}, {Box: &box{}, Ball: &ball{}}} },
		"/shapes/0/radius minimum": func(o *order) { o.Shapes = []shape{{Ball: &ball{}}} },
		"/stock/elm enum":          func(o *order) { o.Stock = map[wood]int{"elm": 1} },
		"/extra syntax":            func(o *order) { o.Extra = []byte("{") },
	} {
		o := order{Name: "a"}
		change(&o)
		_, err := schema.Normalize(o)
		require.Equal(t, []string{want}, conformance.Faults(t, err))
	}
}

func TestMarshalRefusesWhatJSONCannotHold(t *testing.T) {
	_, err := schema.Marshal(order{Name: "\xff", Price: new(math.Inf(1)), Shapes: []shape{{}}, Extra: []byte("{")})
	require.Equal(t, []string{"/name syntax", "/price type", "/shapes/0 anyOf", "/extra syntax"}, conformance.Faults(t, err))
}

type either struct {
	schema.Union
	Small *int `maximum:"9"`
	Any   *float64
	Ball  *ball
}

func TestUnionSaysWhyNoAlternativeFits(t *testing.T) {
	_, err := schema.Parse[[]either]([]byte(`[{"kind":"ball","radius":0}]`))
	require.EqualError(t, err, "/0 must fit one of its alternatives: the value must be an integer (type), "+
		"or else the value must be a number (type), or else /radius must be at least 1 (minimum) (anyOf)")
}

func TestUnionTakesTheFirstMatch(t *testing.T) {
	got, err := schema.Parse[[]either]([]byte(`[9, 10 ,{"kind":"ball","radius":1}]`))
	require.NoError(t, err)
	require.Equal(t, []either{{Small: new(9)}, {Any: new(10.0)}, {Ball: &ball{"ball", 1}}}, got)

	_, err = schema.Parse[[]either]([]byte(`[null,"a"]`))
	require.Equal(t, []string{"/0 anyOf", "/1 anyOf"}, conformance.Faults(t, err))
}

func TestUnmarshalUnionChecksOnlyTheDiscriminator(t *testing.T) {
	s := shape{Box: &box{}}
	require.NoError(t, json.Unmarshal([]byte(`{"radius":-1,"other":1,"kind":"ball"}`), &s))
	require.NoError(t, json.Unmarshal([]byte(`null`), &s))
	require.Equal(t, shape{Ball: &ball{"ball", -1}}, s)

	require.Error(t, json.Unmarshal([]byte(`{"kind":"cone"}`), &s))
	require.Error(t, json.Unmarshal([]byte(`5`), &s))
	require.Error(t, schema.UnmarshalUnion([]byte(`5`), new(either)))
}

func TestNormalizeCountsDepthAsParseDoes(t *testing.T) {
	type holder struct {
		Lists map[string][]json.RawMessage
	}
	const around = 3
	for _, depth := range []int{schema.MaxDepth - around, schema.MaxDepth - around + 1} {
		raw := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		_, want := schema.Parse[holder]([]byte(`{"Lists":{"a":[` + raw + `]}}`))
		_, got := schema.Normalize(holder{map[string][]json.RawMessage{"a": {[]byte(raw)}}})
		require.Equal(t, depth+around > schema.MaxDepth, want != nil)
		require.Equal(t, want, got)
	}
}

func TestRawItemsAreUniqueAsValues(t *testing.T) {
	type holder struct {
		Items []json.RawMessage `uniqueItems:"true"`
	}
	for _, items := range []string{`1,1.0`, `0,-0`, `"A","\u0041"`, `{"a":1,"b":2},{"b":2,"a":1}`} {
		_, err := schema.Parse[holder]([]byte(`{"Items":[` + items + `]}`))
		require.Equal(t, []string{"/Items/1 uniqueItems"}, conformance.Faults(t, err), items)
	}
	_, err := schema.Parse[holder]([]byte(`{"Items":[1,"1",[1,2],[2,1]]}`))
	require.NoError(t, err)
}
