package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Finish brings its own rule wherever it is used.
type Finish string

func (Finish) Constraint() schema.Constraint { return schema.Enum[Finish]("oiled", "painted") }

type Shelf struct {
	Width  int    `json:"width" minimum:"20" maximum:"240" description:"In centimetres."`
	Depth  int    `json:"depth,omitzero" minimum:"10" default:"30"`
	Finish Finish `json:"finish,omitzero" default:"oiled"`
}

// Rules runs once the fields are valid.
func (s *Shelf) Rules(f *schema.Faults) {
	f.Check(s.Depth <= s.Width, "/depth", schema.CodeMaximum, "must be at most width")
}

func Example() {
	shelf, err := schema.Parse[Shelf]([]byte(`{"width": 80}`))
	fmt.Println(shelf, err)

	_, err = schema.Normalize(Shelf{Width: 25})
	fmt.Println(err)
	// Output:
	// {80 30 oiled} <nil>
	// /depth must be at most width (maximum)
}

func ExampleError() {
	_, err := schema.Parse[Shelf]([]byte(`{"width": "80", "finish": "gilded", "Depth": 20}`))
	if refusal, ok := errors.AsType[*schema.Error](err); ok {
		for _, fault := range refusal.Faults {
			fmt.Println(fault.Path, fault.Code, fault.Rule)
		}
	}
	// Output:
	// /width type must be an integer
	// /finish enum must be "oiled" or "painted"
	// /Depth additionalProperties is not a key of this object; its keys are width, depth, finish
}

func ExampleFor() {
	data, _ := json.Marshal(schema.For[Shelf]().Properties["width"])
	fmt.Println(string(data))
	// Output: {"type":"integer","description":"In centimetres.","minimum":20,"maximum":240}
}

type Coat struct {
	Finish Finish `json:"finish"`
	Colour string `json:"colour,omitzero" minLength:"1"`
}

func (Coat) Conditions() []schema.Condition {
	hasColour := schema.Has("/colour")
	return []schema.Condition{
		schema.If(schema.Is("/finish", "painted")).Then(hasColour).Else(schema.Not(hasColour)),
	}
}

func ExampleConditional() {
	_, err := schema.Normalize(Coat{Finish: "painted"})
	fmt.Println(err)
	fmt.Println(schema.For[Coat]().AllOf[0].Description)
	// Output:
	// /colour must be present when finish is "painted" (required)
	// when finish is "painted", colour is present; otherwise colour is absent
}
