package schema_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// with returns the least order with more members.
func with(members string) []byte { return []byte(`{"name":"a","note":null,` + members + `}`) }

func balls(radii ...int) string {
	var items []string
	for _, radius := range radii {
		items = append(items, ballOfSize(radius))
	}
	return strings.Join(items, ",")
}

func TestParseNormalizes(t *testing.T) {
	normalize := conformance.Normalizer(schema.Parse[order])
	for input, want := range map[string]string{leastOrder: normalOrder, fullOrder: fullOrder, " \r\n" + leastOrder + "\r\n": normalOrder} {
		output, err := normalize(t, []byte(input))
		require.NoError(t, err)
		require.Equal(t, want, string(output))
	}
	for members, want := range map[string]string{
		`"count":30e-1`:                          `"count":3,`,
		`"count":3.0000000000000001`:             `"count":3,`,
		`"\u0063ount":1.0`:                       `"count":1,`,
		`"price":-0`:                             `"price":0,`,
		`"price":1e21`:                           `"price":1e+21,`,
		`"code":" Ao "`:                          `"code":"A0",`,
		`"wood":"\u006fak"`:                      `"wood":"oak",`,
		`"codes":null`:                           `"codes":[],`,
		`"tags":["\u2028"]`:                      "\"tags\":[\"\u2028\"],",
		`"shapes":[{"radius":2,"kind":"ball"}]`:  `"shapes":[{"kind":"ball","radius":2}],`,
		`"extra": { "a" : [ 1 , {"kind":null}]}`: `"extra":{"a":[1,{"kind":null}]},`,
	} {
		output, err := normalize(t, with(members))
		require.NoError(t, err, members)
		require.Contains(t, string(output), want)
	}
}

func TestParseRefuses(t *testing.T) {
	for members, want := range map[string]string{
		`"format":"v2"`:                "/format const",
		`"format":""`:                  "/format const",
		`"name":"b"`:                   "/name duplicateKey",
		`"Name":"b"`:                   "/Name additionalProperties",
		`"other":null`:                 "/other additionalProperties",
		`"count":0`:                    "/count minimum",
		`"count":10`:                   "/count maximum",
		`"count":1.5`:                  "/count type",
		`"count":"5"`:                  "/count type",
		`"count":null`:                 "/count type",
		`"spare":null`:                 "/spare type",
		`"spare":256`:                  "/spare maximum",
		`"spare":-1`:                   "/spare minimum",
		`"price":1e400`:                "/price type",
		`"weight":-1e39`:               "/weight minimum",
		`"agreed":false`:               "/agreed const",
		`"wood":"Oak"`:                 "/wood enum",
		`"code":" A "`:                 "/code minLength",
		`"code":"A😀😀"`:                 "/code maxLength",
		`"code":"AZ"`:                  "/code pattern",
		`"code":"G1"`:                  "/code pattern",
		`"code":"A!"`:                  "/code format",
		`"tags":["a","b","c","d",[5]]`: "/tags maxItems",
		`"tags":["a","b","a"]`:         "/tags/2 uniqueItems",
		`"shapes":[` + balls(1, 2, 3, 4, 5, 6, 5) + `]`: "/shapes/6 uniqueItems",
		`"tags":[null]`:                     "/tags/0 type",
		`"tags":["\ud800"]`:                 "/tags/0 syntax",
		"\"tags\":[\"\xff\"]":               "/tags/0 syntax",
		`"tags":["a",]`:                     "/tags syntax",
		`"tags":["a":"b"]`:                  "/tags/1 syntax",
		`"tags":[,"a"]`:                     "/tags/0 syntax",
		`"wood","oak"`:                      "/wood syntax",
		`"wood":"oak":"x"`:                  " syntax",
		`"corner":[1]`:                      "/corner minItems",
		`"corner":[1,2,3]`:                  "/corner maxItems",
		`"corner":[9007199254740992,0]`:     "/corner/0 maximum",
		`"shapes":[{}]`:                     "/shapes/0/kind required",
		`"shapes":[{"kind":"cone"}]`:        "/shapes/0/kind enum",
		`"shapes":[{"kind":["box"]}]`:       "/shapes/0/kind enum",
		`"shapes":[{"kind":"ball"}]`:        "/shapes/0/radius required",
		`"shapes":[{"a":tru,"kind":"box"}]`: "/shapes/0 syntax",
		`"shapes":["box"]`:                  "/shapes/0 type",
		`"stock":{"elm":1}`:                 "/stock/elm enum",
		`"stock":{"oak":1,"pine":1}`:        "/stock maxProperties",
		`"labels":{"a":true,"a":true}`:      "/labels/a duplicateKey",
		`"labels":{"a b":1}`:                "/labels type",
		`"extra":[]`:                        "/extra type",
		`"extra":{"a":{"b":1,"b":1}}`:       "/extra duplicateKey",
		`"packing":null`:                    "/packing type",

		`"shapes":[{"kind":"box","sides":[],"kind":"ball"}]`:               "/shapes/0/kind duplicateKey",
		`"shapes":[{"kind":"ball","radius":1},{"radius":1,"kind":"ball"}]`: "/shapes/1 uniqueItems",
	} {
		v, err := schema.Parse[order](with(members))
		require.Equal(t, []string{want}, conformance.Faults(t, err), members)
		require.Zero(t, v)
	}
	for input, want := range map[string]string{
		"": " syntax", "{": " syntax", "null": " type", "[]": " type", leastOrder + "{}": " syntax", "\ufeff" + leastOrder: " syntax",
		`{"name":"a"}`: "/note required", `{"name":"aaaaa","note":""}`: "/name maxLength",
	} {
		_, err := schema.Parse[order]([]byte(input))
		require.Equal(t, []string{want}, conformance.Faults(t, err), input)
	}
}

// Every way of putting one separator wrong, or of adding one, is a syntax fault.
func TestSeparatorsAreChecked(t *testing.T) {
	for i := range len(fullOrder) {
		for _, separator := range []string{",", ":"} {
			for _, input := range []string{fullOrder[:i] + separator + fullOrder[i:], fullOrder[:i] + separator + fullOrder[i+1:]} {
				if _, err := schema.Parse[order]([]byte(input)); !json.Valid([]byte(input)) {
					require.ErrorContains(t, err, "(syntax)", input)
				}
			}
		}
	}
	_, err := schema.Parse[shape]([]byte(`,{"kind":"ball","radius":1}`))
	require.Equal(t, []string{" syntax"}, conformance.Faults(t, err))
}

func TestEveryFaultIsListed(t *testing.T) {
	_, err := schema.Parse[order]([]byte(`{"count":0,"tags":[1,"a",2],"layers":1,"note":5}`))
	require.Equal(t, []string{
		"/count minimum", "/tags/0 type", "/tags/2 type", "/layers additionalProperties", "/note type", "/name required",
	}, conformance.Faults(t, err))
	require.ErrorContains(t, err, "it belongs inside it, at packing/layers")

	_, err = schema.Parse[ball]([]byte("{\n  \"size\": 1,\n  oops"))
	require.ErrorContains(t, err, "its keys are kind, radius")
	require.ErrorContains(t, err, "line 3, column 3")
}

func TestFaultsNeverQuote(t *testing.T) {
	for _, secret := range []string{"https://example.com/a?sig=s3cr3t", "my secret words", "9f86d081884c7d65", strings.Repeat("secret", 6)} {
		for _, members := range []string{`%q:1`, `"name":%q`, `"wood":%q`, `"count":%q`, `"labels":{%q:1}`, `"stock":{%q:1}`, `"tags":[%q,%[1]q]`,
			`"shapes":[{"kind":%q}]`, `"extra":{%q:1,%[1]q:2}`, `"tags":[%s]`} {
			_, err := schema.Parse[order](with(fmt.Sprintf(members, secret)))
			require.Error(t, err)
			require.NotContains(t, fmt.Sprintf("%v %#v", err, err), secret)
		}
	}
}

func TestParseSharesNothingWithItsInput(t *testing.T) {
	input := []byte(fullOrder)
	v, err := schema.Parse[order](input)
	require.NoError(t, err)
	require.Equal(t, fullOrder, string(input))
	clear(input)
	output, err := schema.Marshal(v)
	require.NoError(t, err)
	require.Equal(t, fullOrder, string(output))

	first, err := schema.Parse[order]([]byte(leastOrder))
	require.NoError(t, err)
	*first.Packing.Layers = 7
	second, err := schema.Parse[order]([]byte(leastOrder))
	require.NoError(t, err)
	require.Equal(t, 1, *second.Packing.Layers, "a default is a new value each time")
}

func TestLimits(t *testing.T) {
	nested := func(key string, depth int) []byte {
		return with(`"` + key + `":` + strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth))
	}
	padded := func(size int) []byte { return append(bytes.Repeat([]byte(" "), size-len(leastOrder)), leastOrder...) }
	for _, input := range [][]byte{nested("extra", schema.MaxDepth-1), padded(schema.MaxSize)} {
		_, err := schema.Parse[order](input)
		require.NoError(t, err)
	}
	for name, c := range map[string]struct {
		input     []byte
		last      string
		truncated bool
	}{
		"one level too deep":   {input: nested("extra", schema.MaxDepth), last: "/extra depth"},
		"100,000 levels":       {input: nested("count", 100_000), last: "/count depth"},
		"100,000 in a union":   {input: with(`"shapes":[{"a":` + strings.Repeat("[", 100_000)), last: "/shapes/0 depth"},
		"one byte too long":    {input: padded(schema.MaxSize + 1), last: " size"},
		"a million items":      {input: with(`"tags":[` + strings.Repeat(`"a",`, 1e6) + `"a"]`), last: "/tags maxItems"},
		"a million bad items":  {input: with(`"shapes":[` + strings.Repeat(`0,`, 1e6) + `0]`), last: "/shapes/31 type", truncated: true},
		"a million other keys": {input: with(strings.Repeat(`"k":0,`, 1e6) + `"k":0`), last: "/k additionalProperties", truncated: true},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := schema.Parse[order](c.input)
			runtime.ReadMemStats(&after)

			faults := conformance.Faults(t, err)
			require.Equal(t, c.last, faults[len(faults)-1])
			require.Equal(t, c.truncated, err.(*schema.Error).Truncated) //nolint:errorlint // it is returned bare
			require.Less(t, len(err.Error()), 10_000)
			require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), "bytes allocated")
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(leastOrder))
	f.Add([]byte(fullOrder))
	conformance.FuzzParser(f, schema.Parse[order])
}

// BenchmarkGrowth shows that ten times the input costs about ten times as much.
func BenchmarkGrowth(b *testing.B) {
	for _, items := range []int{1_000, 10_000, 100_000} {
		var shapes []string
		for i := range items {
			shapes = append(shapes, fmt.Sprintf(`{"radius":%d,"kind":"ball"}`, i+1))
		}
		input := with(`"shapes":[` + strings.Join(shapes, ",") + "]")
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := schema.Parse[order](input); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestNumbersAreReadAsStrconvReadsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		text := strconv.FormatFloat((r.Float64()-0.5)*math.Pow10(r.IntN(20)-3), "fffeE"[r.IntN(5)], r.IntN(17), 64)
		want, err := strconv.ParseFloat(text, 64)
		require.NoError(t, err)
		if got, err := schema.Parse[float64]([]byte(text)); got != want || err != nil {
			t.Fatalf("%s gives %v, %v", text, got, err)
		}
	}
}

func TestMultipleOfIsExactInDecimals(t *testing.T) {
	type price struct {
		Amount float64 `json:"amount" multipleOf:"0.01"`
	}
	for amount, ok := range map[string]bool{"19.99": true, "0.3": true, "-7": true, "1e300": true, "0.005": false, "1e-300": false} {
		_, err := schema.Parse[price]([]byte(`{"amount":` + amount + `}`))
		require.Equal(t, ok, err == nil, amount)
	}
	require.Equal(t, new(0.01), schema.For[price]().Properties["amount"].MultipleOf)
}
