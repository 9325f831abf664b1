package action

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp/action/internal/openapi"
	"github.com/assetmcp/assetmcp/mcp/action/internal/shape"
)

// OpenAPIOptions say what a [Set] cannot know of its host. Nil options mean the
// zero value.
type OpenAPIOptions struct {
	// Title and Version name the API. The defaults are "Actions" and "1".
	Title, Version string

	// Server is the URL to which the routes are appended. By default they start at
	// the root of the site that serves the document.
	Server string

	// Proposals is the path under which the host serves GET {id}, POST {id}/confirm
	// and POST {id}/cancel. The default is "/proposals", as in package mcphttp.
	Proposals string
}

// OpenAPI returns an OpenAPI 3.1 document of the set's HTTP routes, with their
// refusals, from which a front end can generate its types and forms. It has the
// routes of drafts if any action has a page, and those of proposals if any has
// a connection. It describes every action, whoever may call it.
//
// An action's schemas are named after its namespace and id, as in
// "props.quote.Input". The others end in Output, Result and Draft.
func (s *Set) OpenAPI(opts *OpenAPIOptions) json.RawMessage {
	opts = cmp.Or(opts, &OpenAPIOptions{})
	doc := openapi.New(cmp.Or(opts.Title, "Actions"), cmp.Or(opts.Version, "1"), opts.Server)
	var drafts []*shape.Schema
	for _, e := range s.endpoints {
		input, result, draft := e.define(doc)
		if draft != nil {
			drafts = append(drafts, draft)
		}
		doc.Add(openapi.Route{
			Method: "post", Path: e.Route, ID: e.toolName(), Summary: e.Title, Description: e.Description, Tag: e.namespace,
			Scopes: s.scopes(!e.ReadOnly), Body: input, Data: result,
			Refusals: []int{400, 401, 403, 404, 409, 413, 422, 429, 500, 504}, // a handler may return any code
		})
	}
	if drafts != nil {
		doc.Add(openapi.Route{
			Method: "get", Path: "/extensions/{namespace}/drafts/{id}", ID: "getDraft", Summary: "Read a draft.", Tag: "drafts",
			Parameters: []string{"namespace", "id"}, Data: &shape.Schema{AnyOf: drafts}, Refusals: []int{401, 403, 404, 500, 504},
		})
	}
	if slices.ContainsFunc(s.endpoints, func(e *endpoint) bool { return e.Connection != "" }) {
		s.describeProposals(doc, cmp.Or(opts.Proposals, "/proposals"))
	}
	data, _ := json.MarshalIndent(doc, "", "  ") // its numbers are finite
	return data
}

// scopes returns those that a route needs.
func (s *Set) scopes(writes bool) []string {
	if !writes || s.opts.WriteScope == "" {
		return nil
	}
	return []string{s.opts.WriteScope}
}

// define adds the action's schemas to doc, and returns references to them.
// An action without a page has no draft.
func (e *endpoint) define(doc *openapi.Document) (input, result, draft *shape.Schema) {
	name, shapes := e.namespace+"."+e.id+".", e.typed.shapes()
	input, output := doc.Define(name+"Input", shapes.input), doc.Define(name+"Output", shapes.output)
	// The constants let a client tell one action's draft from another's.
	narrow := func(s *shape.Schema) *shape.Schema {
		s.Replace("namespace", shape.Constant(e.namespace))
		s.Replace("actionId", shape.Constant(e.id))
		s.Replace("input", input)
		s.Replace("output", output)
		return s
	}
	if e.Page != "" {
		draft = doc.Define(name+"Draft", narrow(shapes.draft))
	}
	return input, doc.Define(name+"Result", narrow(shapes.result)), draft
}

func (s *Set) describeProposals(doc *openapi.Document, under string) {
	path := strings.TrimSuffix("/"+strings.Trim(under, "/"), "/") + "/{id}"
	proposal := doc.Define("Proposal", shape.Of[shownProposal]())
	for _, r := range []openapi.Route{
		{Method: "get", Path: path, ID: "getProposal", Summary: "Read a proposal."},
		{Method: "post", Path: path + "/cancel", ID: "cancelProposal", Summary: "Withdraw a proposal."},
		{Method: "post", Path: path + "/confirm", ID: "confirmProposal", Summary: "Send a proposed write.", Scopes: s.scopes(true), Refusals: []int{400, 409, 429}},
	} {
		r.Tag, r.Parameters, r.Data = "proposals", []string{"id"}, proposal
		r.Refusals = append(r.Refusals, 401, 403, 404, 500, 504)
		doc.Add(r)
	}
}
