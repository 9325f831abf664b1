package schema_test

import (
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/testdata/badtag"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

type (
	noSuch  struct{ A int }
	misread struct{ W wood }
	dangles struct{ A int }
	numeric int
	percent uint8
	twins   struct {
		schema.Union `discriminator:"kind"`
		A, B         *ball
	}
)

func (noSuch) Conditions() []schema.Condition  { return []schema.Condition{schema.Has("/B")} }
func (misread) Conditions() []schema.Condition { return []schema.Condition{schema.Is("/W", "elm")} }
func (dangles) Conditions() []schema.Condition {
	return []schema.Condition{schema.If(schema.Has("/A"))}
}
func (percent) Constraint() schema.Constraint { return schema.Range(0, 100) }
func (numeric) Constraint() schema.Constraint { return schema.String{} }

func TestCompileNamesTheMistake(t *testing.T) {
	for want, err := range map[string]error{
		`has no key "B"`:           schema.Compile[noSuch](),
		`can never be "elm"`:       schema.Compile[misread](),
		"If needs Then or Else":    schema.Compile[dangles](),
		"needs a string type":      schema.Compile[numeric](),
		"no other alternative has": schema.Compile[twins](),
		"has no JSON form":         schema.Compile[struct{ A error }](),
		"an encoding of its own":   schema.Compile[struct{ A json.Number }](),
		"only spaces between them": schema.Compile[badtag.Tabbed](),
		"is not a JSON list":       schema.Compile[struct{ A []percent }](),
		"two ways to be null":      schema.Compile[struct{ A **int }](),
		"keys of a string type":    schema.Compile[struct{ A map[int]int }](),
		"an unexported field":      schema.Compile[struct{ a int }](),
		"an embedded pointer":      schema.Compile[struct{ *ball }](),
		"has no alternatives":      schema.Compile[struct{ schema.Union }](),
		`the key "A" is declared`: schema.Compile[struct {
			A int
			noTags
		}](),
		"only json option": schema.Compile[struct {
			A int `json:"a,string"`
		}](),
		"tag maxium: there is no such tag": schema.Compile[struct {
			A int `maxium:"1"`
		}](),
		"does not apply to string": schema.Compile[struct {
			A string `minimum:"1"`
		}](),
		"above its maximum": schema.Compile[struct {
			A int `minimum:"2" maximum:"1"`
		}](),
		"no uint8 is within these limits": schema.Compile[struct {
			A uint8 `minimum:"300"`
		}](),
		"no uint is within these limits": schema.Compile[struct {
			A *uint `maximum:"-1"`
		}](),
		"must be a finite number": schema.Compile[struct {
			A float64 `maximum:"Inf"`
		}](),
		"tag default: the value must be at least 1": schema.Compile[struct {
			A int `minimum:"1" default:"0"`
		}](),
		"tag enum: the value must be": schema.Compile[struct {
			A wood `enum:"oak,elm"`
		}](),
		"3 is in the enum, but the value must be at least 4": schema.Compile[struct {
			A *int `enum:"5,3" minimum:"4"`
		}](),
		`"oak" is in the enum`: schema.Compile[struct {
			A wood `minLength:"4"`
		}](),
		"differs in ECMAScript": schema.Compile[struct {
			A string `pattern:"\\s"`
		}](),
		"make the field a pointer": schema.Compile[struct {
			A bool `default:"true"`
		}](),
		"only an optional field": schema.Compile[struct {
			A []int `null:"absent"`
		}](),
		"no required key": schema.Compile[struct {
			A []ball `uniqueBy:"size"`
		}](),
	} {
		require.ErrorContains(t, err, want)
	}

	_, err := schema.Parse[noSuch]([]byte(`{}`))
	require.ErrorContains(t, err, "has no key")
	require.Panics(t, func() { schema.For[noSuch]() })
}

func TestCompileNamesTheMistakeInEverydayForms(t *testing.T) {
	for want, err := range map[string]error{
		"inherits MarshalText": schema.Compile[struct {
			time.Time
			Name string
		}](),
		"add omitzero":        schema.Compile[struct{ A schema.Optional[int] }](),
		"only a field can be": schema.Compile[[]schema.Optional[int]](),
		"of the value itself": schema.Compile[schema.Optional[*int]](),
		"which keeps null":    schema.Compile[schema.Optional[any]](),
		"tells null from absence": schema.Compile[struct {
			A schema.Optional[int] `json:",omitzero" null:"absent"`
		}](),
		"or use omitempty": schema.Compile[struct {
			A slog.Level `json:",omitzero"`
		}](),
		"make the field a pointer": schema.Compile[struct {
			A int `json:",omitempty" default:"20"`
		}](),
		"would become the default": schema.Compile[struct {
			A []int `json:",omitempty" default:"[1]"`
		}](),
		`writes "info" as "INFO"`: schema.Compile[struct {
			A slog.Level `enum:"info"`
		}](),
		`"a" is in the enum`: schema.Compile[struct {
			A []string `enum:"a" format:"email"`
		}](),
		`nothing would check "datetime"`: schema.Compile[struct {
			A string `format:"datetime"`
		}](),
		"always a date-time": schema.Compile[struct {
			A time.Time `format:"date"`
		}](),
		"tag examples: the value must be above 1": schema.Compile[struct {
			A int `examples:"2,1" exclusiveMinimum:"1"`
		}](),
		"no int is within": schema.Compile[struct {
			A int `exclusiveMinimum:"1" exclusiveMaximum:"2"`
		}](),
		"is only a description": schema.Compile[struct {
			A int `jsonschema:"required,minimum=1"`
		}](),
		"disagrees with the field": schema.Compile[struct {
			A int `required:"false"`
		}](),
		"did you mean maxLength?": schema.Compile[struct {
			A string `max_len:"1"`
		}](),
		"did you mean json?": schema.Compile[struct {
			A string `josn:"a"`
		}](),
		"did you mean examples?": schema.Compile[struct {
			A string `example:"a"`
		}](),
		"tag maxChars: there is no such tag": schema.Compile[struct {
			A string `maxChars:"1"`
		}](),
		"use a pointer or an Optional": schema.Compile[struct {
			A string `nullable:"true"`
		}](),
	} {
		assert.ErrorContains(t, err, want)
	}
	require.NoError(t, schema.Compile[struct {
		A string `db:"a" yaml:"a" toml:"a" xml:"a" bson:"a" form:"a" gorm:"a" env:"A" csv:"a" cbor:"a" msgpack:"a" mapstructure:"a" binding:"a" query:"a" path:"a" uri:"a" header:"A"`
	}]())
}

type noTags struct{ A int }

func TestDocument(t *testing.T) {
	for name, doc := range map[string]any{"order": schema.For[order](), "order-shared": schema.ForShared[order]()} {
		data, err := json.MarshalIndent(doc, "", "  ")
		require.NoError(t, err)
		conformance.Snapshot(t, "schema-"+name+".json", string(data)+"\n")
	}
}

func TestDocumentsAreFresh(t *testing.T) {
	doc := schema.For[order]()
	*doc.Properties["count"].Maximum, doc.Properties["wood"].Enum[0], doc.Required[0] = 0, "elm", "other"
	_, err := schema.Parse[order]([]byte(fullOrder))
	require.NoError(t, err)
	require.NoError(t, conformance.Validator(schema.For[order])(t, []byte(fullOrder)))
}

// Each of these states a rule that would never be applied.
type (
	ruledList   []int
	concrete    string
	returnsErr  struct{}
	single      struct{ A int }
	unruled     string
	overridden  []wood
	foldsAlone  []string
	foldsNumber []int
	constText   struct{ buffer }
	unrelated   struct{}
)

type (
	word       string
	shortWords []word
)

func (word) Constraint() schema.Constraint { return schema.String{MaxLength: 9} }
func (shortWords) Constraint() schema.Constraint {
	return schema.List{Items: schema.String{MaxLength: 3}}
}

func (ruledList) Rules(*schema.Faults)          {}
func (concrete) Constraint() schema.String      { return schema.String{MaxLength: 1} }
func (*returnsErr) Rules(*schema.Faults) error  { return nil }
func (single) Conditions() schema.Condition     { return schema.Has("/A") }
func (unruled) Constraint() schema.Constraint   { return nil }
func (constText) Constraint() schema.Constraint { return schema.Const("a") }
func (unrelated) Conditions() []string          { return nil }
func (overridden) Constraint() schema.Constraint {
	return schema.List{Items: schema.String{MaxLength: 3}}
}
func (foldsAlone) Constraint() schema.Constraint { return schema.List{Fold: strings.ToLower} }
func (foldsNumber) Constraint() schema.Constraint {
	return schema.List{UniqueItems: true, Fold: strings.ToLower}
}

func TestCompileDropsNoRule(t *testing.T) {
	for want, err := range map[string]error{
		"ruledList is not a record":          schema.Compile[ruledList](),
		"concrete.Constraint has the wrong":  schema.Compile[concrete](),
		"returnsErr.Rules has the wrong":     schema.Compile[returnsErr](),
		"single.Conditions has the wrong":    schema.Compile[single](),
		"Constraint returns nil":             schema.Compile[unruled](),
		"would replace the rule of":          schema.Compile[overridden](),
		"foldsAlone: its Fold needs":         schema.Compile[foldsAlone](),
		"foldsNumber: its Fold needs":        schema.Compile[foldsNumber](),
		"Const needs a string type":          schema.Compile[constText](),
		"json.Number has an encoding of its": schema.Compile[json.Number](),
		"tag pattern: occurs twice": schema.Compile[struct {
			A string `pattern:"a" pattern:"b"` //nolint:staticcheck // the mistake under test
		}](),
		"only tag of Union": schema.Compile[struct {
			schema.Union `discriminater:"kind"`
			Ball         *ball
		}](),
	} {
		assert.ErrorContains(t, err, want)
	}
	require.NoError(t, schema.Compile[unrelated]())
	require.NoError(t, schema.Compile[shortWords]())
}

// The parser and the schema would read these conditions differently.
type (
	halfMisread struct{ W wood }
	numbered    struct {
		A string `json:"0,omitzero" minLength:"1"`
	}
	sized struct {
		Kind   string `json:"kind" const:"sized"`
		Radius int    `json:"radius" minimum:"1" default:"1"`
	}
	halfDefault struct {
		S struct {
			schema.Union `discriminator:"kind"`
			Ball         *ball
			Sized        *sized
		}
	}
	halfRecord struct {
		S struct {
			schema.Union
			Ball *ball
			Name *string
		}
	}
	eitherKind struct{ S shape }
	lostZero   struct {
		N int `json:"n,omitempty"`
	}
)

func (halfMisread) Conditions() []schema.Condition {
	return []schema.Condition{schema.Is("/W", "oak", "elm")}
}
func (numbered) Conditions() []schema.Condition { return []schema.Condition{schema.Has("/0")} }
func (halfDefault) Conditions() []schema.Condition {
	return []schema.Condition{schema.AtMost("/S/radius", 2)}
}
func (halfRecord) Conditions() []schema.Condition {
	return []schema.Condition{schema.Has("/S/radius")}
}
func (lostZero) Conditions() []schema.Condition {
	return []schema.Condition{schema.Not(schema.AtMost("/n", 3))}
}
func (eitherKind) Conditions() []schema.Condition {
	return []schema.Condition{schema.Is("/S/kind", "box", "ball"), schema.Has("/S/radius")}
}

func TestCompileRefusesDoubtfulConditions(t *testing.T) {
	assert.ErrorContains(t, schema.Compile[halfMisread](), `can never be "elm"`)
	assert.ErrorContains(t, schema.Compile[numbered](), "for an index")
	assert.ErrorContains(t, schema.Compile[halfDefault](), "before its default")
	assert.ErrorContains(t, schema.Compile[halfRecord](), "string is not a record")
	assert.ErrorContains(t, schema.Compile[lostZero](), "a zero is absent")
	assert.NoError(t, schema.Compile[eitherKind]())
}
