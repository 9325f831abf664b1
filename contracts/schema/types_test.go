package schema_test

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An order uses every kind of declaration.
type order struct {
	Format  string          `json:"format,omitzero" const:"v1"`
	Name    string          `json:"name" minLength:"1" maxLength:"4"`
	Count   int             `json:"count,omitzero" minimum:"1" maximum:"9" default:"2"`
	Spare   *uint8          `json:"spare,omitzero"`
	Price   *float64        `json:"price,omitzero"`
	Weight  *float32        `json:"weight,omitzero" maximum:"0.1"`
	Note    *string         `json:"note"`
	Agreed  *bool           `json:"agreed,omitzero" enum:"true"`
	Wood    wood            `json:"wood,omitzero"`
	Code    code            `json:"code,omitzero" pattern:"^[A-F]"`
	Tags    []string        `json:"tags,omitzero" maxItems:"3" uniqueItems:"true"`
	Codes   []code          `json:"codes,omitzero" default:"[]" null:"absent"`
	Corner  *[2]int64       `json:"corner,omitzero"`
	Shapes  []shape         `json:"shapes,omitzero" uniqueItems:"true"`
	Stock   map[wood]int    `json:"stock,omitzero" maxProperties:"1"`
	Labels  map[string]bool `json:"labels,omitzero"`
	Extra   json.RawMessage `json:"extra,omitzero" type:"object"`
	Packing packing         `json:"packing" default:"{}"`
	Ignored func()          `json:"-"`
}

type packing struct {
	Layers *int `json:"layers,omitzero" default:"1"`
}

type wood string

func (wood) Constraint() schema.Constraint { return schema.Enum[wood]("oak", "pine") }

type code string

func (code) Constraint() schema.Constraint {
	return schema.String{
		Clean: strings.TrimSpace, MinLength: 2, MaxLength: 4, UTF16: true,
		Forbid: []schema.Pattern{{Expr: "Z", Rule: "must have no Z"}},
		Check: func(s string) (string, error) {
			if strings.HasSuffix(s, "!") {
				return "", errors.New("must be calm")
			}
			return strings.ReplaceAll(s, "o", "0"), nil
		},
	}
}

type shape struct {
	schema.Union `discriminator:"kind"`
	Box          *box
	Ball         *ball
}

func (s shape) MarshalJSON() ([]byte, error)     { return schema.Marshal(s) }
func (s *shape) UnmarshalJSON(data []byte) error { return schema.UnmarshalUnion(data, s) }

type box struct {
	Kind  string `json:"kind" const:"box"`
	Sides []int  `json:"sides"`
}

type ball struct {
	Kind   string `json:"kind" const:"ball"`
	Radius int    `json:"radius" minimum:"1"`
}

const (
	leastOrder  = `{"name":"a","note":null}`
	normalOrder = `{"format":"v1","name":"a","count":2,"note":null,"codes":[],"packing":{"layers":1}}`
	fullOrder   = `{"format":"v1","name":"😀😀😀😀","count":9,"spare":0,"price":19.99,"weight":0.1,"note":"<a>\n","agreed":true,` +
		`"wood":"oak","code":"A1","tags":[],"codes":["ab"],"corner":[-9007199254740991,0],` +
		`"shapes":[{"kind":"box","sides":[]},{"kind":"ball","radius":1}],"stock":{"pine":0},"labels":{"a":true,"b":false},` +
		`"extra":{"n":1.50,"s":"\u0041"},"packing":{"layers":0}}`
)
