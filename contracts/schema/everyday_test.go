package schema_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// A task is declared as people write structs for other packages.
type task struct {
	audit    `yaml:",inline"`
	Title    string                     `json:"title,omitempty" jsonschema:"what to do" db:"title" bson:"t" form:"title"`
	Count    int                        `json:"count,omitempty" examples:"1,20" validate:"min=0"`
	Done     bool                       `json:"done,omitempty" deprecated:"true" doc:"Use state."`
	Due      time.Time                  `json:"due,omitzero" examples:"2026-01-02T03:04:05Z"`
	Ends     *time.Time                 `json:"ends,omitempty" required:"false"`
	ID       shortID                    `json:"id,omitzero" format:"short-id"`
	Level    *slog.Level                `json:"level,omitempty" enum:"INFO,WARN" default:"INFO"`
	Host     netip.Addr                 `json:"host,omitzero" format:"ipv4"`
	IP       net.IP                     `json:"ip,omitempty" minLength:"2"`
	Data     []byte                     `json:"data,omitzero" maxLength:"8"`
	Value    any                        `json:"value,omitempty"`
	Meta     map[string]any             `json:"meta,omitempty" maxProperties:"2"`
	Raw      json.RawMessage            `json:"raw,omitempty"`
	Seen     map[shortID]time.Time      `json:"seen,omitzero"`
	Share    float64                    `json:"share,omitzero" exclusiveMinimum:"0" exclusiveMaximum:"1"`
	Scale    *float32                   `json:"scale,omitzero" exclusiveMinimum:"0" format:"float"`
	Small    int64                      `json:"small,omitempty" format:"int32"`
	Woods    []string                   `json:"woods,omitempty" enum:"oak,pine" uniqueItems:"true" examples:"[\"oak\"]"`
	Mails    []string                   `json:"mails,omitzero" format:"email"`
	Note     schema.Optional[string]    `json:"note,omitzero" minLength:"1"`
	Moved    schema.Optional[time.Time] `json:"moved,omitzero"`
	Ranks    schema.Optional[[]int]     `json:"ranks,omitzero" enum:"1,2"`
	Parent   *task                      `json:"parent,omitempty"`
	Subtasks []task                     `json:"subtasks,omitempty" maxItems:"2"`
}

type audit struct {
	By string `json:"by,omitempty" yaml:"by"`
}

// A shortID is like a UUID, and its errors quote their input as most do.
type shortID [2]byte

func (id shortID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }
func (id *shortID) UnmarshalText(text []byte) error {
	if data, err := hex.DecodeString(string(text)); err != nil || copy(id[:], data) != len(data) || len(data) != len(id) {
		return fmt.Errorf("bad id %q", text)
	}
	return nil
}

const fullTask = `{"by":"me","title":"a","count":2,"done":true,"due":"2026-01-02T03:04:05.5+01:00","ends":"2026-01-02T03:04:05Z",` +
	`"id":"00ff","level":"WARN","host":"192.0.2.1","ip":"2001:db8::1","data":"/+8=","value":[1.5,"a",null,true,{"a":{}}],"meta":{"a":null,"b":[]},` +
	`"raw":null,"seen":{"0001":"2026-01-02T03:04:05Z"},"share":0.5,"scale":0.1,"small":-1,"woods":["oak"],"mails":["a@example.com"],` +
	`"note":null,"moved":"2026-01-02T03:04:05Z","ranks":[],"parent":{"level":"INFO"},"subtasks":[{"level":"INFO","note":"a"}]}`

func TestEverydayDocument(t *testing.T) {
	data, err := json.MarshalIndent(schema.For[task](), "", "  ")
	require.NoError(t, err)
	conformance.Snapshot(t, "schema-task.json", string(data)+"\n")
}

func TestNoSchemaIsABareTrue(t *testing.T) {
	for _, doc := range []any{schema.For[task](), schema.For[delivery](), schema.For[[]any](), schema.For[map[string]json.RawMessage](), schema.For[*any]()} {
		data, err := json.Marshal(doc)
		require.NoError(t, err)
		require.NotContains(t, strings.NewReplacer(`"deprecated":true`, "", `"uniqueItems":true`, "", `"const":true`, "", "is true", "").Replace(string(data)), "true")
	}
}

func TestEverydayFormsNormalize(t *testing.T) {
	normalize := conformance.Normalizer(schema.Parse[task])
	for input, want := range map[string]string{
		fullTask: fullTask,
		`{"title":"","count":0,"done":false,"value":null,"meta":{},"woods":[],"id":"0000","due":"0001-01-01T01:00:00+01:00"}`: `{"level":"INFO"}`,
		`{"due":"2026-01-02T03:04:05.000+00:00","id":"00FF","data":""}`:                                                       `{"due":"2026-01-02T03:04:05Z","id":"00ff","level":"INFO","data":""}`,
		`{"value":{"b":-0,"a":[1.0,1e21,100000000000000000000]}}`:                                                             `{"level":"INFO","value":{"a":[1,1e+21,100000000000000000000],"b":0}}`,
	} {
		output, err := normalize(t, []byte(input))
		require.NoError(t, err, input)
		require.Equal(t, want, string(output))
	}
}

func TestEverydayFormsRefuse(t *testing.T) {
	for members, want := range map[string]string{
		`"title":null`:                          "/title type",
		`"ends":null`:                           "/ends type",
		`"due":5`:                               "/due type",
		`"due":"2026-01-02"`:                    "/due format",
		`"due":"2026-02-30T00:00:00Z"`:          "/due format",
		`"due":"2026-01-02T3:04:05Z"`:           "/due format",
		`"due":"2026-01-02T03:04:05,5Z"`:        "/due format",
		`"due":"2026-01-02T03:04:05+24:00"`:     "/due format",
		`"id":"xyz"`:                            "/id format",
		`"id":[0,1]`:                            "/id type",
		`"level":"DEBUG"`:                       "/level enum",
		`"level":0`:                             "/level type",
		`"host":"::1"`:                          "/host format",
		`"data":"YQ"`:                           "/data format",
		`"data":"YR=="`:                         "/data format",
		`"data":"YQ\n=="`:                       "/data format",
		`"data":"_-8="`:                         "/data format",
		`"data":"YWFhYWFhYQ=="`:                 "/data maxLength",
		`"data":[1]`:                            "/data type",
		`"value":{"a":1,"a":2}`:                 "/value/a duplicateKey",
		`"value":[1e400]`:                       "/value/0 type",
		`"value":9007199254740993`:              "/value type",
		`"value":["\ud800"]`:                    "/value/0 syntax",
		`"value":nul`:                           "/value syntax",
		`"meta":[]`:                             "/meta type",
		`"meta":{"a":1,"b":2,"c":3}`:            "/meta maxProperties",
		`"seen":{"xyz":"2026-01-02T03:04:05Z"}`: "/seen/xyz format",
		`"share":0`:                             "/share exclusiveMinimum",
		`"share":1`:                             "/share exclusiveMaximum",
		`"scale":1e-60`:                         "/scale exclusiveMinimum",
		`"small":2147483648`:                    "/small maximum",
		`"woods":["oak","elm"]`:                 "/woods/1 enum",
		`"mails":["a"]`:                         "/mails/0 format",
		`"note":""`:                             "/note minLength",
		`"ranks":[3]`:                           "/ranks/0 enum",
		`"parent":{"subtasks":[{"other":1}]}`:   "/parent/subtasks/0/other additionalProperties",

		`"seen":{"00ff":"2026-01-02T03:04:05Z","00FF":"2026-01-02T03:04:05Z"}`: "/seen/00FF duplicateKey",
	} {
		_, err := schema.Parse[task]([]byte("{" + members + "}"))
		require.Equal(t, []string{want}, conformance.Faults(t, err), members)
	}
}

func TestEverydayFaultsNeverQuote(t *testing.T) {
	const secret = "s3cr3t/"
	for _, members := range []string{`"due":%q`, `"id":%q`, `"level":%q`, `"host":%q`, `"ip":%q`, `"data":%q`, `"seen":{%q:1}`,
		`"value":{%q:1,%[1]q:2}`, `"mails":[%q]`, `"moved":%q`} {
		_, err := schema.Parse[task](fmt.Appendf(nil, "{"+members+"}", secret))
		require.Error(t, err)
		require.NotContains(t, fmt.Sprintf("%v %#v", err, err), secret)
	}
}

// The parser and jsonschema-go give one verdict on random tasks, but for formats,
// which jsonschema-go does not check.
func TestEverydayFormsAgreeWithTheSchema(t *testing.T) {
	var good map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(fullTask), &good))
	keys := slices.Sorted(maps.Keys(good))
	others := strings.Fields(`null true 0 1 1.5 -1 "" "a" "INFO" "YQ==" "YWFhYWFhYQ==" [] [1] [3] ["oak","oak"] ["elm"] [null] [{},{},{}] {} {"a":1,"b":2,"c":3}`)
	r := rand.New(rand.NewPCG(5, 6))
	var object func(depth int) string
	object = func(depth int) string {
		var members []string
		for _, i := range r.Perm(len(keys))[:r.IntN(4)] {
			value := string(good[keys[i]])
			switch {
			case r.IntN(3) == 0:
				value = others[r.IntN(len(others))]
			case keys[i] == "parent" && depth > 0:
				value = object(depth - 1)
			case keys[i] == "subtasks" && depth > 0:
				value = "[" + object(depth-1) + "]"
			}
			members = append(members, `"`+keys[i]+`":`+value)
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	normalize, fits, verdicts := conformance.Normalizer(schema.Parse[task]), conformance.Validator(schema.For[task]), map[bool]int{}
	for range 3000 {
		input := []byte(object(3))
		_, err := normalize(t, input)
		if refusal, ok := errors.AsType[*schema.Error](err); ok && !slices.ContainsFunc(refusal.Faults, func(f schema.Fault) bool { return f.Code != schema.CodeFormat }) {
			continue
		}
		require.Equal(t, err == nil, fits(t, input) == nil, "%s: %v", input, err)
		verdicts[err == nil]++
	}
	require.Greater(t, min(verdicts[true], verdicts[false]), 500)
}

func FuzzParseEveryday(f *testing.F) {
	f.Add([]byte(`{}`))
	f.Add([]byte(fullTask))
	conformance.FuzzParser(f, schema.Parse[task])
}

func TestEverydayFormsShareNothing(t *testing.T) {
	build := func() task {
		return task{
			Data: []byte("a"), IP: net.IPv4(192, 0, 2, 1), Meta: map[string]any{"a": []any{map[string]any{}}}, Ranks: schema.Some([]int{1}),
			Value: &struct {
				N []int `json:"n"`
			}{[]int{1}},
			Parent: &task{Subtasks: []task{{}}},
		}
	}
	in := build()
	out, err := schema.Normalize(in)
	require.NoError(t, err)
	require.Equal(t, map[string]any{"n": []any{1.0}}, out.Value)

	ranks, _ := out.Ranks.Get()
	out.Data[0], out.IP[15], ranks[0], out.Parent.Subtasks[0].Title = 0, 0, 2, "x"
	out.Meta["a"].([]any)[0].(map[string]any)["b"] = 1
	require.Equal(t, build(), in)
}

type (
	panics  struct{}
	nilText struct{ *big.Int }
)

func (panics) MarshalText() ([]byte, error)     { panic("s3cr3t") }
func (*panics) UnmarshalText(text []byte) error { panic(string(text)) }

func TestAwkwardGoValuesAreFaults(t *testing.T) {
	list, object, ring := make([]any, 2), map[string]any{}, &task{}
	list[0], list[1], object["a"], object["b"], ring.Parent = list, list, object, object, ring
	tree := make([]task, 2)
	tree[0].Subtasks, tree[1].Subtasks = tree, tree
	type link struct{ Next schema.Optional[[]link] }
	chain := make([]link, 1)
	chain[0].Next = schema.Some(chain)
	var itself any
	itself = &itself
	for name, c := range map[string]struct {
		v    task
		code schema.Code
	}{
		"a list in itself":            {task{Value: list}, schema.CodeDepth},
		"a map in itself":             {task{Meta: object}, schema.CodeDepth},
		"a ring":                      {*ring, schema.CodeDepth},
		"a tree in itself":            {tree[0], schema.CodeDepth},
		"a ring in any":               {task{Value: ring}, schema.CodeDepth},
		"a pointer to itself":         {task{Value: itself}, schema.CodeDepth},
		"a cycle through an Optional": {task{Value: chain}, schema.CodeDepth},
		"invalid UTF-8 in a slice":    {task{Value: []string{"\xff"}}, schema.CodeSyntax},
		"NaN":                         {task{Value: []any{math.NaN()}}, schema.CodeType},
		"NaN in a slice":              {task{Value: []float32{float32(math.NaN())}}, schema.CodeType},
		"a long integer":              {task{Value: int64(1<<53 + 1)}, schema.CodeType},
		"a function":                  {task{Value: func() {}}, schema.CodeType},
		"a panic in any":              {task{Value: panics{}}, schema.CodeType},
		"invalid UTF-8":               {task{Value: "\xff"}, schema.CodeSyntax},
		"the year 10000":              {task{Due: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}, schema.CodeFormat},
	} {
		_, normalizeErr := schema.Normalize(c.v)
		_, marshalErr := schema.Marshal(c.v)
		for _, err := range []error{normalizeErr, marshalErr} {
			var refusal *schema.Error
			require.ErrorAs(t, err, &refusal, name)
			require.Equal(t, c.code, refusal.Faults[0].Code, name)
		}
		_, changed := schema.Truncate[string](c.v)
		require.False(t, changed)
	}

	_, parseErr := schema.Parse[panics]([]byte(`"s3cr3t"`))
	_, normalizeErr := schema.Normalize(panics{})
	_, marshalErr := schema.Marshal(panics{})
	for _, err := range []error{parseErr, normalizeErr, marshalErr} {
		require.EqualError(t, err, "the value must be a valid panics (format)")
	}
	_, err := schema.Parse[nilText]([]byte(`"1"`))
	require.EqualError(t, err, "the value must be a valid nilText (format)")
	_, err = schema.Marshal(map[panics]int{{}: 1})
	require.EqualError(t, err, "the value has a key that must be a valid panics (format)")
}

func TestOptionalTellsThreeStatesApart(t *testing.T) {
	doc, err := json.Marshal(schema.For[task]())
	require.NoError(t, err)
	repairer, err := repair.New(doc, nil)
	require.NoError(t, err)
	for input, want := range map[string]schema.Optional[string]{
		`{"title":null}`:               {},
		`{"title":null,"note":null}`:   schema.Null[string](),
		`{"title":null,"note":"null"}`: schema.Some("null"),
	} {
		repaired, changes := repairer.Repair([]byte(input))
		require.Len(t, changes, 1, "only the title's null is a slip")
		got, err := schema.Parse[task](repaired)
		require.NoError(t, err)
		require.Equal(t, want, got.Note)
	}
}

func TestFormats(t *testing.T) {
	type formatted struct {
		Date     string `json:"date,omitzero" format:"date"`
		Time     string `json:"time,omitzero" format:"time"`
		Duration string `json:"duration,omitzero" format:"duration"`
		Email    string `json:"email,omitzero" format:"email"`
		Hostname string `json:"hostname,omitzero" format:"hostname"`
		IPv4     string `json:"ipv4,omitzero" format:"ipv4"`
		IPv6     string `json:"ipv6,omitzero" format:"ipv6"`
		URI      string `json:"uri,omitzero" format:"uri"`
		Ref      string `json:"ref,omitempty" format:"uri-reference"`
		UUID     string `json:"uuid,omitzero" format:"uuid"`
		Pointer  string `json:"pointer,omitempty" format:"json-pointer"`
	}
	for key, c := range map[string]struct{ good, bad string }{
		"date":     {"2024-02-29", "2026-02-29 2026-1-02 2026-01-02T00:00:00Z"},
		"time":     {"23:59:59Z 01:02:03.5-07:00", "24:00:00Z 01:02:03 1:02:03Z"},
		"duration": {"P1DT12H P2W PT0S", "P PT P1DT 1h P1W2D"},
		"email":    {"a.b+c@mail.example.com", "a a@b a..b@example.com a@b@example.com <a@example.com>"},
		"hostname": {"localhost a-b.example.com", "-a a..b a_b " + strings.Repeat("a", 64)},
		"ipv4":     {"192.0.2.1", "192.0.2 192.0.2.01 ::1"},
		"ipv6":     {"::1 ::ffff:192.0.2.1", "192.0.2.1 fe80::1%eth0"},
		"uri":      {"https://example.com/a%20b?c=d#e urn:a:b http://[::1]:80/", "/a a: http://example.com/é http://example.com/%zz http://a:b/ a:b#c#d a:[b]"},
		"ref":      {"../a #b https://example.com", `a\\b :a`},
		"uuid":     {"123e4567-E89B-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"},
		"pointer":  {"/a~0/0", "a /~2"},
	} {
		for text := range strings.FieldsSeq(c.good) {
			_, err := schema.Parse[formatted](fmt.Appendf(nil, `{%q:"%s"}`, key, text))
			assert.NoError(t, err, text)
		}
		for text := range strings.FieldsSeq(c.bad) {
			_, err := schema.Parse[formatted](fmt.Appendf(nil, `{%q:"%s"}`, key, text))
			assert.ErrorContains(t, err, "(format)", text)
		}
	}
}

func TestTruncate(t *testing.T) {
	type prose string
	type page struct {
		Lines []struct {
			Text *prose `maxLength:"2"`
			Name string `maxLength:"2"`
		} `maxItems:"1"`
		Note schema.Optional[prose] `json:",omitzero" maxLength:"1"`
		More map[string]page
	}
	const long = `{"Lines":[{"Text":"😀😀😀","Name":"abc"},{"Text":null,"Name":""}],"More":{"a":{"Lines":[],"Note":"ab","More":{}}}}`
	var in page
	require.NoError(t, json.Unmarshal([]byte(long), &in))
	out, changed := schema.Truncate[prose](in)
	require.True(t, changed)
	for want, v := range map[string]page{long: in, `{"Lines":[{"Text":"😀😀","Name":"abc"}],"More":{"a":{"Lines":[],"Note":"a","More":{}}}}`: out} {
		data, err := schema.Marshal(v)
		require.NoError(t, err)
		require.Equal(t, want, string(data))
	}
	_, changed = schema.Truncate[prose](out)
	require.False(t, changed)
}
