package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"time"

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

type Delivery struct {
	Due     time.Time      `json:"due" jsonschema:"when the shelf must arrive"`
	Contact string         `json:"contact,omitempty" format:"email" db:"contact"`
	Days    []string       `json:"days,omitempty" enum:"mon,wed,fri"`
	Printer netip.Addr     `json:"printer,omitzero"`
	Label   []byte         `json:"label,omitempty"`
	Extra   map[string]any `json:"extra,omitempty"`
	Then    *Delivery      `json:"then,omitempty"`
}

func ExampleParse() {
	_, err := schema.Parse[Delivery]([]byte(`{"due": "2027-01-04T09:00:00Z", "days": ["sun"], "printer": "upstairs"}`))
	fmt.Println(err)
	// Output:
	// /days/0 must be one of "mon", "wed", "fri" (enum); /printer must be a valid Addr (format)
}

type Change struct {
	Note schema.Optional[string] `json:"note,omitzero" maxLength:"80"`
}

func ExampleOptional() {
	for _, input := range []string{`{}`, `{"note": null}`, `{"note": "fragile"}`} {
		change, _ := schema.Parse[Change]([]byte(input))
		switch note, ok := change.Note.Get(); {
		case ok:
			fmt.Println("set the note to", note)
		case change.Note.IsNull():
			fmt.Println("clear the note")
		case change.Note.IsZero():
			fmt.Println("leave the note alone")
		}
	}

	data, _ := schema.Marshal([]Change{{}, {Note: schema.Null[string]()}, {Note: schema.Some("heavy")}})
	fmt.Println(string(data))
	// Output:
	// leave the note alone
	// clear the note
	// set the note to fragile
	// [{},{"note":null},{"note":"heavy"}]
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
