package contracts

import (
	"errors"
	"net/url"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

const maxURLLength = 2048

// A PublicURL is the HTTPS address of a page that anyone may be shown. It has
// no credentials, query or fragment, and names no private host. It is trimmed
// but otherwise kept as written. Write an international host in "xn--" labels.
//
// Only the text is examined, so this is no guard for fetching the page;
// for that, see [IsPublicAddr].
type PublicURL string

// Constraint implements [schema.Constrained].
func (PublicURL) Constraint() schema.Constraint {
	return collapsed(schema.String{
		MaxLength: maxURLLength,
		UTF16:     true,
		Match: schema.Pattern{
			Expr: "^" + lexical.AnyCase("https") + `://[^` + lexical.Controls + ` ?#\\]+$`,
			Rule: "must be an https:// URL with no query, fragment, space or backslash",
		},
		Check: checkPublicURL,
	})
}

func checkPublicURL(s string) (string, error) {
	hostPort, path, _ := strings.Cut(s[len(https):], "/")
	a, err := parseAuthority(hostPort)
	if err != nil {
		return "", err
	}
	if !a.isPublic() {
		return "", errors.New("must name a public host, not a local name or a private or reserved address")
	}
	if _, err := url.PathUnescape(path); err != nil {
		return "", errors.New("must have two hex digits after every percent sign")
	}
	return s, nil
}

func (a authority) isPublic() bool {
	if a.addr.IsValid() {
		return outsideReservedRanges(a.addr)
	}
	for _, suffix := range []string{".localhost", ".local", ".internal", ".lan", ".home", ".arpa", ".nip.io", ".sslip.io", ".localtest.me"} {
		if strings.HasSuffix(a.host, suffix) {
			return false
		}
	}
	return strings.Contains(a.host, ".") && a.host != "localtest.me"
}
