package contracts

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A URL is an HTTPS URL of at most 2048 characters without credentials,
// rewritten as the WHATWG URL Standard serializes it. Its host is an ASCII name
// with no "xn--" label, or an IPv4 address; it may be private.
type URL string

// Constraint implements [schema.Constrained].
func (URL) Constraint() schema.Constraint { return rewrittenURL(maxURLLength) }

func rewrittenURL(maxLength int) schema.String {
	return schema.String{
		MinLength: len(https) + 1,
		MaxLength: maxLength,
		UTF16:     true,
		Match: schema.Pattern{
			Expr: "^" + https + "[^" + lexical.Controls + lexical.Blanks + lexical.Separators + "]+$",
			Rule: "must start with https:// and hold no white space or control characters",
		},
		Check: func(s string) (string, error) {
			s, err := serializeURL(s)
			if len(s) > maxLength {
				return "", fmt.Errorf("must have at most %d characters once percent-encoded", maxLength)
			}
			return s, err
		},
	}
}

// serializeURL writes the bytes that the standard does; they are hashed into
// fingerprints, and net/url cannot produce them.
func serializeURL(s string) (string, error) {
	rest, fragment, hasFragment := strings.Cut(s[len(https):], "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	hostPort, path, hasPath := strings.Cut(rest, "/")
	a, err := parseAuthority(hostPort)
	if err != nil {
		return "", err
	}
	if a.addr.Is6() || strings.HasPrefix(a.host, "xn--") || strings.Contains(a.host, ".xn--") {
		return "", errors.New(`must not have an IPv6 address or an "xn--" label as its host`)
	}

	host := a.host
	if a.port != httpsPort {
		host += ":" + strconv.Itoa(a.port)
	}
	newPath := escape(resolveDots(strings.ReplaceAll(path, `\`, "/")), inPath)
	newQuery, newFragment := escape(query, inQuery), escape(fragment, inFragment)
	if host == hostPort && hasPath && newPath == path && newQuery == query && newFragment == fragment {
		return s, nil
	}
	s = https + host + "/" + newPath
	if hasQuery {
		s += "?" + newQuery
	}
	if hasFragment {
		s += "#" + newFragment
	}
	return s, nil
}

// resolveDots removes the dot segments of a path that has no leading slash.
func resolveDots(path string) string {
	if !strings.Contains(path, ".") && !strings.Contains(path, "%") {
		return path
	}
	var kept []string
	endsInDots := false
	for segment := range strings.SplitSeq(path, "/") {
		dots := strings.ReplaceAll(strings.ReplaceAll(segment, "%2e", "."), "%2E", ".")
		endsInDots = dots == "." || dots == ".."
		if !endsInDots {
			kept = append(kept, segment)
		} else if dots == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
	}
	if endsInDots {
		kept = append(kept, "")
	}
	return strings.Join(kept, "/")
}

// The parts of a URL, as bits.
const (
	inPath = 1 << iota
	inQuery
	inFragment
	anywhere = inPath | inQuery | inFragment
)

// escapedIn says where an ASCII character is percent-encoded.
var escapedIn = [utf8.RuneSelf]uint8{
	'"': anywhere, '<': anywhere, '>': anywhere,
	'^': inPath, '{': inPath, '}': inPath,
	'`':  inPath | inFragment,
	'\'': inQuery,
}

// escape percent-encodes s as that part of a URL.
func escape(s string, part uint8) string {
	var b []byte
	done := 0
	for i := range len(s) {
		if c := s[i]; c >= utf8.RuneSelf || escapedIn[c]&part != 0 {
			b, done = fmt.Appendf(append(b, s[done:i]...), "%%%02X", c), i+1
		}
	}
	if b == nil {
		return s
	}
	return string(b) + s[done:]
}
