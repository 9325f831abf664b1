package contracts

import (
	"errors"
	"net/netip"
	"strconv"
	"strings"
)

// The WHATWG URL Standard, which the reference follows, repairs many spellings
// of a host, and net/url reads them differently. Only the plain spelling, on
// which all parsers agree, is accepted here.

var (
	errURLUser = errors.New("must not contain a user name or password")
	errURLPort = errors.New("must have a port from 0 to 65535, if it has one")
	errURLHost = errors.New("must have a plainly written host: ASCII labels joined by single dots, or an IP address in its usual form")
)

const https = "https://"

// An authority is the host and port of a URL.
type authority struct {
	host string     // in lower case, an IPv6 address with its brackets
	addr netip.Addr // valid if the host is an address
	port int
}

const httpsPort = 443

func parseAuthority(s string) (a authority, err error) {
	if strings.Contains(s, "@") {
		return a, errURLUser
	}
	a.port = httpsPort
	if i := strings.LastIndexByte(s, ':'); i > strings.LastIndexByte(s, ']') {
		port, err := strconv.ParseUint(s[i+1:], 10, 16)
		if err != nil || len(s[i+1:]) > len("65535") {
			return a, errURLPort
		}
		s, a.port = s[:i], int(port)
	}
	switch a.host = strings.ToLower(s); {
	case strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]"):
		if a.addr, err = netip.ParseAddr(s[1 : len(s)-1]); err != nil || !a.addr.Is6() || a.addr.Zone() != "" {
			return a, errURLHost
		}
	case !isPlainName(s):
		return a, errURLHost
	case isNumber(a.host[strings.LastIndexByte(a.host, '.')+1:]):
		if a.addr, err = netip.ParseAddr(s); err != nil {
			return a, errURLHost
		}
	}
	return a, nil
}

func isPlainName(host string) bool {
	previous := byte('.')
	for _, c := range []byte(host) {
		inLabel := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_'
		if !inLabel && (c != '.' || previous == '.') {
			return false
		}
		previous = c
	}
	return previous != '.'
}

// isNumber reports whether a last label makes the standard read its host as IPv4.
func isNumber(label string) bool {
	digits, isHex := strings.CutPrefix(label, "0x")
	return !strings.ContainsFunc(digits, func(r rune) bool {
		return (r < '0' || r > '9') && (!isHex || r < 'a' || r > 'f')
	})
}
