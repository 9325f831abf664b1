package mcphttp

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

// MetadataURL returns where a [Gate] serves the protected resource metadata
// (RFC 9728) of resource, which is the value for [mcp.Options.ResourceMetadata].
// It returns "" for a URL that [NewGate] would refuse.
func MetadataURL(resource string) string {
	u, err := parseResource(resource)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + metadataPath(u)
}

func metadataPath(resource *url.URL) string {
	const wellKnown = "/.well-known/oauth-protected-resource"
	if resource.Path == "/" {
		return wellKnown
	}
	return wellKnown + resource.EscapedPath()
}

func parseResource(resource string) (*url.URL, error) {
	u, err := url.Parse(resource)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || u.User != nil ||
		strings.ContainsAny(resource, "?#") || path.Join("/", u.Path, "end") != strings.TrimSuffix(u.Path, "/")+"/end" {
		return nil, errors.New("mcphttp: Options.Resource must be a URL such as https://assets.example.com/mcp, with no user, query or fragment")
	}
	return u, nil
}

// firstScopes returns the scopes of a first sign-in.
func firstScopes(reg *mcp.Registry, scopes []string) ([]string, error) {
	if scopes == nil {
		tools, err := reg.Descriptors()
		if err != nil {
			return nil, err
		}
		for _, tool := range tools {
			if needs := tool.Requires.Scopes; tool.Annotations.ReadOnly && len(needs) > 0 && (scopes == nil || len(needs) < len(scopes)) {
				scopes = needs
			}
		}
	}
	// Whether to have a refresh token is between a client and its authorization server.
	return slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return scope == "offline_access" }), nil
}

// serveMetadata lists only the first scopes, because some clients ask for all
// that are listed.
func (g *Gate) serveMetadata(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*") // it is public, and clients in browsers need it
	writeJSON(w, http.StatusOK, struct {
		Resource             string   `json:"resource"`
		AuthorizationServers []string `json:"authorization_servers,omitempty"`
		Scopes               []string `json:"scopes_supported,omitempty"`
		BearerMethods        []string `json:"bearer_methods_supported"`
	}{g.opts.Resource, g.opts.AuthorizationServers, g.opts.Scopes, []string{"header"}})
}
