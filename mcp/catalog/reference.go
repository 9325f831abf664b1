package catalog

import (
	"errors"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

const (
	scheme        = "https://"
	maxURILength  = 512
	authorityExpr = `[0-9A-Za-z.-]+(?::[1-9][0-9]{0,4})?`
)

// A Locator names an asset by its [UUID] or by its address, which has the form
// https://host/assets/uuid. Its normal form is lower case.
type Locator string

// Constraint implements [schema.Constrained].
func (Locator) Constraint() schema.Constraint {
	return schema.String{
		MaxLength: maxURILength,
		Match: schema.Pattern{
			Expr: `^(?:` + scheme + authorityExpr + `/assets/)?` + uuidExpr + `$`,
			Rule: "must be a UUID, or https://HOST/assets/UUID with nothing after it",
		},
		Check: func(s string) (string, error) { return normalURI(lowerCase(s)) },
	}
}

// An ActorURI names a user of some server, as https://host/users/name.
// In its normal form the host is lower case.
type ActorURI string

// Constraint implements [schema.Constrained].
func (ActorURI) Constraint() schema.Constraint {
	return schema.String{
		MaxLength: maxURILength,
		Match: schema.Pattern{
			Expr: `^` + scheme + authorityExpr + `/users/[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`,
			Rule: "must be https://HOST/users/NAME with nothing after it",
		},
		Check: normalURI,
	}
}

// splitURI returns the authority and the last segment of a locator or actor
// that has matched its pattern. A bare UUID has no authority.
func splitURI(s string) (authority, last string) {
	if rest, ok := strings.CutPrefix(s, scheme); ok {
		authority, _, _ = strings.Cut(rest, "/")
	}
	return authority, s[strings.LastIndexByte(s, '/')+1:]
}

func normalURI(s string) (string, error) {
	authority, _ := splitURI(s)
	if authority != "" && !isAuthority(authority) {
		return "", errors.New("must have a DNS name for its host, and any port at most 65535")
	}
	return strings.Replace(s, scheme+authority, scheme+lowerCase(authority), 1), nil
}

func isAuthority(s string) bool {
	host, port, hasPort := strings.Cut(s, ":")
	if _, err := strconv.ParseUint(port, 10, 16); hasPort && err != nil || len(host) > 253 {
		return false
	}
	var label string
	for label = range strings.SplitSeq(host, ".") {
		if label == "" || len(label) > 63 || strings.Trim(label, "-") != label {
			return false
		}
	}
	return strings.Trim(label, "0123456789") != "" // or else it is an IP address
}

// A Reference says where to look for an asset.
type Reference struct {
	ID       UUID
	Host     string // in lower case, with any port but 443; empty for a local asset
	Username string // of its owner on that host, if the input named one
}

// Reference checks in and resolves it, without any look-up. The server's own
// host, with its port if it has one, makes a reference local.
// A refusal is a [*schema.Error].
func (in GetAssetInput) Reference(ownHost string) (Reference, error) {
	in, err := schema.Normalize(in)
	if err != nil {
		return Reference{}, err
	}
	host, id := splitURI(string(in.ID))
	ref := Reference{ID: UUID(id)}
	if in.ActorURI != "" {
		host, ref.Username = splitURI(string(in.ActorURI))
	}
	if host = normalHost(host); host != normalHost(ownHost) {
		ref.Host = host
	}
	return ref, nil
}

func normalHost(host string) string { return strings.TrimSuffix(lowerCase(host), ":443") }

// names reports whether row can be the asset meant, as far as the row says.
func (r Reference) names(row AssetRow) bool {
	switch {
	case row.ID.lower() != r.ID || (r.Host == "") != (row.Origin == nil):
		return false
	case r.Host == "":
		return r.Username == "" || r.Username == row.OwnerUsername
	case row.Origin.ActorURI == "":
		return true
	}
	host, username := splitURI(string(row.Origin.ActorURI))
	return normalHost(host) == r.Host && (r.Username == "" || r.Username == username)
}
