// Package openapi has the part of OpenAPI 3.1 that describes the routes of actions.
package openapi

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/mcp/action/internal/shape"
)

// A Document is an OpenAPI description. [New] makes one.
type Document struct {
	OpenAPI    string                           `json:"openapi"`
	Info       info                             `json:"info"`
	Servers    []server                         `json:"servers,omitzero"`
	Paths      map[string]map[string]*Operation `json:"paths"`
	Components components                       `json:"components"`
}

type info struct {
	Title   string `json:"title"`
	Version string `json:"version"`
}

type server struct {
	URL string `json:"url"`
}

type components struct {
	Schemas         map[string]json.RawMessage `json:"schemas"`
	Responses       map[string]response        `json:"responses"`
	SecuritySchemes map[string]securityScheme  `json:"securitySchemes"`
}

type securityScheme struct {
	Type   string `json:"type"`
	Scheme string `json:"scheme"`
}

const bearer = "bearer"

// New returns a document with no routes. serverURL may be empty.
func New(title, version, serverURL string) *Document {
	d := &Document{
		OpenAPI: "3.1.0", Info: info{title, version}, Paths: map[string]map[string]*Operation{},
		Components: components{
			Schemas:         map[string]json.RawMessage{},
			Responses:       map[string]response{},
			SecuritySchemes: map[string]securityScheme{bearer: {Type: "http", Scheme: bearer}},
		},
	}
	if serverURL != "" {
		d.Servers = []server{{serverURL}}
	}
	return d
}

// Define gives a schema a name, and returns a reference to it.
func (d *Document) Define(name string, s *shape.Schema) *shape.Schema {
	return d.define(name, s.JSON())
}

func (d *Document) define(name string, s json.RawMessage) *shape.Schema {
	d.Components.Schemas[name] = s
	return &shape.Schema{Ref: "#/components/schemas/" + name}
}

// A Route is one method on one path.
type Route struct {
	Method, Path, ID     string
	Summary, Description string
	Tag                  string
	Scopes               []string
	Parameters           []string      // the variables in Path
	Body                 *shape.Schema // nil if it takes none
	Data                 *shape.Schema // what a success has under "data"
	Refusals             []int         // their statuses
}

// An Operation is a [Route] as the document has it.
type Operation struct {
	ID          string                `json:"operationId"`
	Summary     string                `json:"summary"`
	Description string                `json:"description,omitzero"`
	Tags        []string              `json:"tags"`
	Security    []map[string][]string `json:"security"`
	Parameters  []parameter           `json:"parameters,omitzero"`
	RequestBody *requestBody          `json:"requestBody,omitzero"`
	Responses   map[string]response   `json:"responses"`
}

type parameter struct {
	Name     string        `json:"name"`
	In       string        `json:"in"`
	Required bool          `json:"required"`
	Schema   *shape.Schema `json:"schema"`
}

type requestBody struct {
	Required bool    `json:"required"`
	Content  content `json:"content"`
}

type response struct {
	Ref         string            `json:"$ref,omitzero"`
	Description string            `json:"description,omitzero"`
	Headers     map[string]header `json:"headers,omitzero"`
	Content     content           `json:"content,omitzero"`
}

type header struct {
	Description string        `json:"description"`
	Schema      *shape.Schema `json:"schema"`
}

type content map[string]mediaType

type mediaType struct {
	Schema *shape.Schema `json:"schema"`
}

func asJSON(s *shape.Schema) content { return content{"application/json": {s}} }

// Add adds a route to the document.
func (d *Document) Add(r Route) {
	envelope := &shape.Schema{Type: "object", AdditionalProperties: new(false)}
	envelope.Add("data", r.Data)
	op := &Operation{
		ID: r.ID, Summary: r.Summary, Description: r.Description, Tags: []string{r.Tag},
		Security:  []map[string][]string{{bearer: append([]string{}, r.Scopes...)}},
		Responses: d.refusals(r.Refusals),
	}
	op.Responses["200"] = response{Description: "The request succeeded.", Content: asJSON(envelope)}
	for _, name := range r.Parameters {
		op.Parameters = append(op.Parameters, parameter{Name: name, In: "path", Required: true, Schema: &shape.Schema{Type: "string"}})
	}
	if r.Body != nil {
		op.RequestBody = &requestBody{Required: true, Content: asJSON(r.Body)}
	}
	if d.Paths[r.Path] == nil {
		d.Paths[r.Path] = map[string]*Operation{}
	}
	d.Paths[r.Path][r.Method] = op
}
