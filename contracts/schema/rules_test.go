package schema_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// The Rules of these records each add a letter to a log.
type (
	core struct {
		Log string `json:"log"`
	}
	inherits struct{ core }
	shadows  struct{ inherits }
	Exported struct{ shadows }
	outer    struct {
		N int `json:"n" minimum:"0"`
		Exported
	}
	generic[T any] struct {
		core
		V T `json:"v"`
	}
	genericHeir[T any] struct{ generic[T] }
	byValue            struct{ core }
)

func (c *core) Rules(f *schema.Faults) {
	f.Check(c.Log != "bad", "/log", schema.CodeMismatch, "must be good")
	c.Log += "c"
}
func (s *shadows) Rules(*schema.Faults)    { s.Log += "s" }
func (o *outer) Rules(f *schema.Faults)    { o.Log += "o"; f.Equal(o.N == 0, "/n", "zero") }
func (g *generic[T]) Rules(*schema.Faults) { g.Log += "g" }
func (v byValue) Rules(f *schema.Faults)   { f.Add("", schema.CodeOrder, v.Log) }

func TestEmbeddedRulesRunOnceInnermostFirst(t *testing.T) {
	o, err := schema.Parse[outer]([]byte(`{"log":"","n":0}`))
	require.NoError(t, err)
	require.Equal(t, "cso", o.Log)
	i, err := schema.Normalize(inherits{})
	require.NoError(t, err)
	require.Equal(t, "c", i.Log)
	g, err := schema.Normalize(genericHeir[int]{})
	require.NoError(t, err)
	require.Equal(t, "cg", g.Log)
	_, err = schema.Normalize(byValue{})
	require.EqualError(t, err, "the value c (order)")
}

func TestRulesWaitForValidFields(t *testing.T) {
	for input, want := range map[string]string{
		`[{"log":"bad","n":-1}]`: "/0/n minimum",
		`[{"log":"bad","n":1}]`:  "/0/log mismatch",
		`[{"log":"","n":1}]`:     "/0/n mismatch",
	} {
		_, err := schema.Parse[[]outer]([]byte(input))
		require.Equal(t, []string{want}, conformance.Faults(t, err))
	}
}

type delivery struct {
	Wood   wood    `json:"wood"`
	Floors int     `json:"floors"`
	Lift   *bool   `json:"lift,omitzero"`
	Phone  *string `json:"phone,omitzero"`
	Tools  []wood  `json:"tools"`
	Shape  *shape  `json:"shape,omitzero"`
}

func (delivery) Conditions() []schema.Condition {
	return []schema.Condition{
		schema.If(schema.Has("/lift")).Then(schema.Has("/phone")),
		schema.If(schema.Is("/wood", "oak"), schema.AtLeast("/floors", 2)).Then(schema.Is("/lift", true)).Else(schema.Not(schema.Has("/lift"))),
		schema.If(schema.Is("/shape/kind", "ball")).Then(schema.AtMost("/shape/radius", 5), schema.Contains("/tools", "pine")),
		schema.If(schema.NonEmpty("/tools")).Then(schema.Any(schema.Is("/tools/1", "oak"), schema.Matches("/phone", schema.Pattern{Expr: `^\d+$`}))),
	}
}

func TestConditionsAreWorded(t *testing.T) {
	for members, want := range map[string]string{
		`"floors":2,"tools":[]`:                          `/lift must be true when wood is "oak" and floors is at least 2 (const)`,
		`"floors":2,"tools":[],"lift":true`:              `/phone must be present when lift is present (required)`,
		`"floors":1,"tools":[],"lift":true,"phone":"1"`:  `/lift must be absent unless wood is "oak" and floors is at least 2 (forbidden)`,
		`"floors":1,"tools":["oak"]`:                     `the value must be such that either tools/1 is "oak" or phone is a match for ^\d+$ when tools is non-empty (anyOf)`,
		`"floors":1,"tools":[],"shape":` + ballOfSize(5): `/tools must be a list that holds "pine" when shape/kind is "ball" (contains)`,
	} {
		_, err := schema.Parse[delivery]([]byte(`{"wood":"oak",` + members + `}`))
		require.EqualError(t, err, want)
	}
}

type dialled struct {
	Number string `json:"number"`
}

func (dialled) Conditions() []schema.Condition {
	return []schema.Condition{
		schema.Matches("/number", schema.Pattern{Expr: `^\d+$`, Rule: "must be digits"}),
		schema.Not(schema.Matches("/number", schema.Pattern{Expr: "^00", Rule: "must not be abroad"})),
		schema.Not(schema.Matches("/number", schema.Pattern{Expr: "^9"})),
	}
}

func TestAPatternWordsItsCondition(t *testing.T) {
	for number, want := range map[string]string{
		"ask":  "/number must be digits (pattern)",
		"0044": "/number must not be abroad (forbidden)",
		"999":  "/number must be other than a match for ^9 (forbidden)",
	} {
		_, err := schema.Normalize(dialled{number})
		require.EqualError(t, err, want)
	}
}

func ballOfSize(radius int) string { return fmt.Sprintf(`{"kind":"ball","radius":%d}`, radius) }

func TestConditionsAgreeWithTheSchema(t *testing.T) {
	inputs := []string{""}
	for _, choices := range [][]string{
		{`"wood":"oak"`, `"wood":"pine"`},
		{`,"floors":1`, `,"floors":2`},
		{``, `,"lift":true`, `,"lift":false`},
		{``, `,"phone":"12"`, `,"phone":"ask"`},
		{`,"tools":[]`, `,"tools":["pine"]`, `,"tools":["pine","oak"]`, `,"tools":["oak","oak"]`},
		{``, `,"shape":{"kind":"box","sides":[]}`, `,"shape":` + ballOfSize(5), `,"shape":` + ballOfSize(6)},
	} {
		var longer []string
		for _, input := range inputs {
			for _, choice := range choices {
				longer = append(longer, input+choice)
			}
		}
		inputs = longer
	}
	fits, verdicts := conformance.Validator(schema.For[delivery]), map[bool]int{}
	for _, members := range inputs {
		input := []byte("{" + members + "}")
		_, err := schema.Parse[delivery](input)
		require.Equal(t, err == nil, fits(t, input) == nil, "%s: %v", input, err)
		verdicts[err == nil]++
	}
	require.Greater(t, min(verdicts[true], verdicts[false]), 50)
	require.Equal(t, map[string][]string{"lift": {"phone"}}, schema.For[delivery]().DependentRequired)
}

func TestFaultsCompose(t *testing.T) {
	var f schema.Faults
	require.NoError(t, f.Err())
	_, err := schema.Normalize(ball{})
	f.Include("/nothing", nil)
	f.In("/a", func() { f.InItem("/b", 2, func() { f.Include("/c", err) }) })
	f.Include("/d", fmt.Errorf("secret"))
	require.Equal(t, []string{"/a/b/2/c/radius minimum", "/d format"}, conformance.Faults(t, f.Err()))
	require.NotContains(t, f.Err().Error(), "secret")
}

func TestIncludeLosesNoError(t *testing.T) {
	for _, err := range []error{&schema.Error{}, (*schema.Error)(nil)} {
		var f schema.Faults
		f.Include("/a", err)
		require.Equal(t, []string{"/a format"}, conformance.Faults(t, f.Err()))
	}
}
