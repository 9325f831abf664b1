package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A ResourceTemplate describes one kind of resource. The keys after MIMEType
// are not the protocol's, and SDKs may drop them.
type ResourceTemplate struct {
	Name               string    `json:"name"`
	Title              string    `json:"title,omitzero"`
	Description        string    `json:"description,omitzero"`
	URITemplate        string    `json:"uriTemplate"`
	MIMEType           string    `json:"mimeType,omitzero"`
	RequiredScopes     []string  `json:"requiredOAuthScopes,omitempty"`
	RequiredCapability string    `json:"requiredCapability,omitzero"`
	Authenticated      bool      `json:"authenticated,omitzero"`
	Ownership          Ownership `json:"ownership,omitzero"`
	Width              int       `json:"width,omitzero"`
	Height             int       `json:"height,omitzero"`
}

// Ownership says, in a family's own terms, whose a resource is.
type Ownership string

// A TemplateList is the protocol's answer to resources/templates/list.
type TemplateList struct {
	Templates []ResourceTemplate `json:"resourceTemplates"`
	Caching
}

// ResourceContents is the body of a resource: Text or Blob.
type ResourceContents struct {
	URI      string `json:"uri"`
	MIMEType string `json:"mimeType"`
	Text     string `json:"text,omitzero"`
	Blob     []byte `json:"blob,omitzero"` // base64 on the wire only
}

// A ReadResult is the protocol's answer to resources/read.
type ReadResult struct {
	Contents []ResourceContents `json:"contents"`
	Caching
}

// Resources serves every URI that starts with one prefix.
type Resources struct {
	Prefix    string
	Templates []ResourceTemplate

	// Access runs before every read, and decides whether the templates are listed.
	Access func(context.Context, Caller) error

	// Read must parse the URI itself: SDKs match templates loosely.
	Read func(ctx context.Context, caller Caller, uri string) (ResourceContents, error)
}

func (r *Registry) addResources(rs Resources) error {
	overlaps := func(other Resources) bool {
		return strings.HasPrefix(rs.Prefix, other.Prefix) || strings.HasPrefix(other.Prefix, rs.Prefix)
	}
	if rs.Prefix == "" || rs.Access == nil || rs.Read == nil || slices.ContainsFunc(r.resources, overlaps) {
		return fmt.Errorf("mcp: resources under %q need Access, Read and a prefix of their own", rs.Prefix)
	}
	rs.Templates = cloneTemplates(rs.Templates)
	r.resources = append(r.resources, rs)
	return nil
}

func cloneTemplates(templates []ResourceTemplate) []ResourceTemplate {
	templates = slices.Clone(templates)
	for i, t := range templates {
		templates[i].RequiredScopes = slices.Clone(t.RequiredScopes)
	}
	return templates
}

// Templates returns every resource template, whoever may use it. It is for
// snapshots and for registering with an SDK; answer clients with
// [Registry.ListTemplates].
func (r *Registry) Templates() []ResourceTemplate {
	var all []ResourceTemplate
	for _, rs := range r.resources {
		all = append(all, cloneTemplates(rs.Templates)...)
	}
	return all
}

// ListTemplates is [Registry.List] for resource templates.
func (r *Registry) ListTemplates(ctx context.Context, caller Caller) (TemplateList, error) {
	return request(ctx, r, Event{Method: "resources/templates/list", Caller: caller}, func() (TemplateList, error) {
		list := TemplateList{[]ResourceTemplate{}, private}
		for _, rs := range r.resources {
			var needs Requirements
			for _, t := range rs.Templates {
				needs.Scopes = append(needs.Scopes, t.RequiredScopes...)
			}
			ok, err := visible(ctx, caller, needs, rs.Access)
			if err != nil {
				return list, err
			}
			if ok {
				list.Templates = append(list.Templates, cloneTemplates(rs.Templates)...)
			}
		}
		return list, nil
	})
}

// Read answers resources/read. An error is an [*Error], which the adapter sends
// as a JSON-RPC error; a URI that is malformed, unknown or someone else's is
// NOT_FOUND.
func (r *Registry) Read(ctx context.Context, caller Caller, uri string) (ReadResult, error) {
	return request(ctx, r, Event{Method: "resources/read", Caller: caller}, func() (ReadResult, error) {
		resources, err := r.openResources(ctx, caller, uri)
		if err != nil {
			return ReadResult{}, err
		}
		contents, err := resources.Read(ctx, caller, uri)
		return ReadResult{[]ResourceContents{contents}, private}, err
	})
}

// openResources returns what serves uri, if the caller has access to it.
func (r *Registry) openResources(ctx context.Context, caller Caller, uri string) (*Resources, error) {
	i := slices.IndexFunc(r.resources, func(rs Resources) bool { return strings.HasPrefix(uri, rs.Prefix) })
	if i < 0 {
		return nil, &Error{Code: CodeNotFound}
	}
	return &r.resources[i], r.resources[i].Access(ctx, caller)
}

// ReadChallenge is [Registry.Challenge] for reading the resource at uri.
func (r *Registry) ReadChallenge(ctx context.Context, caller Caller, uri string) *Challenge {
	start := r.opts.Now()
	refusal := Refusal(protect(func() error {
		_, err := r.openResources(ctx, caller, uri)
		return err
	}))
	if refusal == nil || refusal.Challenge == nil {
		return nil
	}
	r.report(ctx, Event{Method: "resources/read", Caller: caller}, start, refusal)
	return refusal.Challenge
}
