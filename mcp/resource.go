package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// MaxURI is the most bytes that the URI of a resource may have.
const MaxURI = 8 << 10

// A Resource describes one resource whose URI is fixed, such as a page.
type Resource struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
	MIMEType    string `json:"mimeType,omitzero"`
	Meta        Meta   `json:"_meta,omitempty"`
}

// A ResourceList is the protocol's answer to resources/list.
type ResourceList struct {
	Resources []Resource `json:"resources"`
	Caching
}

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
	Authenticated      bool      `json:"authenticated,omitzero"` // the caller must be signed in
	Ownership          Ownership `json:"ownership,omitzero"`
	Width              int       `json:"width,omitzero"` // of an image, in pixels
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
	Meta     Meta   `json:"_meta,omitempty"`

	// Immutable says that this URI will always have this body, so that a client
	// may keep it for [Options.ImmutableLifetime].
	Immutable bool `json:"-"`
}

// Resources serves every URI that starts with one prefix.
type Resources struct {
	Prefix    string
	Templates []ResourceTemplate // for resources/templates/list
	Fixed     []Resource         // for resources/list; Read serves these too

	// Access runs before every read, and decides whether Templates and Fixed are listed.
	Access func(context.Context, Caller) error

	// Read must parse the URI itself: SDKs match templates loosely.
	Read func(ctx context.Context, caller Caller, uri string) (ResourceContents, error)
}

// A shelf is a Resources in a registry.
type shelf struct {
	Resources
	familyLimit Bucket
}

func (r *Registry) addResources(rs Resources, familyLimit Bucket) error {
	overlaps := func(other *shelf) bool {
		return strings.HasPrefix(rs.Prefix, other.Prefix) || strings.HasPrefix(other.Prefix, rs.Prefix)
	}
	if rs.Prefix == "" || rs.Access == nil || rs.Read == nil || slices.ContainsFunc(r.resources, overlaps) {
		return fmt.Errorf("mcp: resources under %q need Access, Read and a prefix of their own", rs.Prefix)
	}
	for _, fixed := range rs.Fixed {
		if fixed.Name == "" || !strings.HasPrefix(fixed.URI, rs.Prefix) {
			return fmt.Errorf("mcp: resource %q needs a name, and a URI that starts with %q", fixed.URI, rs.Prefix)
		}
		if err := fixed.Meta.check(); err != nil {
			return fmt.Errorf("mcp: resource %q: %w", fixed.URI, err)
		}
	}
	rs.Templates, rs.Fixed = rs.templates(), rs.fixed()
	r.resources = append(r.resources, &shelf{rs, familyLimit})
	return nil
}

// templates returns a copy of rs.Templates.
func (rs Resources) templates() []ResourceTemplate {
	templates := slices.Clone(rs.Templates)
	for i, t := range templates {
		templates[i].RequiredScopes = slices.Clone(t.RequiredScopes)
	}
	return templates
}

// fixed returns a copy of rs.Fixed.
func (rs Resources) fixed() []Resource {
	fixed := slices.Clone(rs.Fixed)
	for i, f := range fixed {
		fixed[i].Meta = f.Meta.clone()
	}
	return fixed
}

// Templates returns every resource template, whoever may use it. It is for
// snapshots and for registering with an SDK; answer clients with
// [Registry.ListTemplates].
func (r *Registry) Templates() []ResourceTemplate {
	var all []ResourceTemplate
	for _, rs := range r.resources {
		all = append(all, rs.templates()...)
	}
	return all
}

// Resources is [Registry.Templates] for the resources whose URIs are fixed.
func (r *Registry) Resources() []Resource {
	var all []Resource
	for _, rs := range r.resources {
		all = append(all, rs.fixed()...)
	}
	return all
}

// ListTemplates is [Registry.List] for resource templates.
func (r *Registry) ListTemplates(ctx context.Context, caller Caller) (TemplateList, error) {
	templates, caching, err := listResources(ctx, r, "resources/templates/list", caller, Resources.templates)
	return TemplateList{templates, caching}, err
}

// ListResources is [Registry.List] for the resources whose URIs are fixed.
func (r *Registry) ListResources(ctx context.Context, caller Caller) (ResourceList, error) {
	resources, caching, err := listResources(ctx, r, "resources/list", caller, Resources.fixed)
	return ResourceList{resources, caching}, err
}

func listResources[T any](ctx context.Context, r *Registry, method string, caller Caller, itemsOf func(Resources) []T) ([]T, Caching, error) {
	return list(ctx, r, method, caller, func(ctx context.Context) ([]T, error) {
		shown := []T{}
		for _, rs := range r.resources {
			items := itemsOf(rs.Resources)
			if len(items) == 0 {
				continue
			}
			var scopes []string
			for _, t := range rs.Templates {
				scopes = append(scopes, t.RequiredScopes...)
			}
			if ok, err := visible(ctx, caller, scopes, rs.Access); err != nil {
				return nil, err
			} else if ok {
				shown = append(shown, items...)
			}
		}
		return shown, nil
	})
}
