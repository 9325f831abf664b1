package schema

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/pattern"
)

// A format is a value of the format tag.
type format struct {
	name  string
	rule  string
	valid func(string) bool // nil for a format that is only a hint
}

// Some clients refuse a result that breaks a format, so a string may claim only
// a format that is checked here.
var formats = []*format{
	{"date-time", "must be an RFC 3339 date and time, in the form YYYY-MM-DDThh:mm:ssZ or with an offset such as +01:00 for the Z", isDateTime},
	{"date", "must be a date in the form YYYY-MM-DD", func(s string) bool { return isDateTime(s + "T00:00:00Z") }},
	{"time", "must be a time in the form hh:mm:ssZ, or with an offset such as +01:00 for the Z", func(s string) bool { return isDateTime("2000-01-01T" + s) }},
	{"duration", "must be an ISO 8601 duration in whole units, such as P1DT12H", isDuration},
	{"email", "must be an email address", isEmail},
	{"hostname", "must be a host name", isHostname},
	{"ipv4", "must be an IPv4 address", func(s string) bool { return addressOf(s).Is4() }},
	{"ipv6", "must be an IPv6 address with no zone", func(s string) bool { a := addressOf(s); return a.Is6() && a.Zone() == "" }},
	{"uri", "must be an absolute URI, with other characters percent-encoded", func(s string) bool { return matches(schemeExpr, s) && isURIReference(s) }},
	{"uri-reference", "must be a URI or a relative reference, with other characters percent-encoded", isURIReference},
	{"uuid", "must be a UUID: groups of 8, 4, 4, 4 and 12 hex digits, joined by hyphens", func(s string) bool { return matches(uuidExpr, s) }},
	{"json-pointer", "must be a JSON Pointer", func(s string) bool { return matches(pointerExpr, s) }},
	{name: "password"},
}

func formatNamed(name string) *format {
	if i := slices.IndexFunc(formats, func(f *format) bool { return f.name == name }); i >= 0 {
		return formats[i]
	}
	return nil
}

func (n *node) setFormat(name string) error {
	known := formatNamed(name)
	switch {
	case n.kind == kindNumber:
		return n.setNumberFormat(name)
	case n.typ == timeType && known != n.format:
		return errors.New("a time.Time is always a date-time; use a string for another format")
	case known != nil:
		n.format = known
	case n.kind == kindText && name != "":
		n.format = &format{name: name} // the type checks its own text
	default:
		names := make([]string, len(formats))
		for i, f := range formats {
			names[i] = f.name
		}
		return fmt.Errorf("nothing would check %q; use a pattern, or one of %s", name, strings.Join(names, ", "))
	}
	return nil
}

// setNumberFormat takes the formats that OpenAPI has for numbers.
func (n *node) setNumberFormat(name string) error {
	switch {
	case name == "int32" && n.integer:
		n.lowest, n.highest = max(n.lowest, math.MinInt32), min(n.highest, math.MaxInt32)
	case name == "int64" && n.integer, name == "float", name == "double":
	default:
		return errors.New("must be float or double or, for an integer, int32 or int64")
	}
	n.format = &format{name: name}
	return nil
}

const (
	hostLabel = `[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
	mailAtom  = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	uriText   = `([A-Za-z0-9_.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*`

	dateTimeExpr = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	durationExpr = `^P((\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?|\d+W)$`
	hostnameExpr = `^` + hostLabel + `(\.` + hostLabel + `)*$`
	mailboxExpr  = `^` + mailAtom + `(\.` + mailAtom + `)*$`
	uriExpr      = `^(([A-Za-z0-9+.-]+:)?//\[[0-9A-Fa-f:.]+\])?` + uriText + `(#` + uriText + `)?$`
	schemeExpr   = `^[A-Za-z][A-Za-z0-9+.-]*:[^?#]`
	uuidExpr     = `^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$`
	pointerExpr  = `^(/([^~/]|~[01])*)*$`
)

// matches compiles expr on first use, so that importing the package costs nothing.
func matches(expr, s string) bool {
	p, err := pattern.Compile(expr)
	return err == nil && p.Match(s)
}

// isDateTime checks the spelling itself, since package time also takes an hour
// of one digit, a comma for the point, and offsets that it cannot write.
func isDateTime(s string) bool {
	_, err := time.Parse(time.RFC3339, s)
	return err == nil && matches(dateTimeExpr, s)
}

func isDuration(s string) bool {
	return matches(durationExpr, s) && s != "P" && !strings.HasSuffix(s, "T")
}

func isHostname(s string) bool { return len(s) <= 253 && matches(hostnameExpr, s) }

func isEmail(s string) bool {
	mailbox, host, _ := strings.Cut(s, "@")
	return matches(mailboxExpr, mailbox) && isHostname(host) && strings.Contains(host, ".")
}

// addressOf returns the zero address if s is not one.
func addressOf(s string) netip.Addr {
	address, _ := netip.ParseAddr(s)
	return address
}

func isURIReference(s string) bool {
	_, err := url.Parse(s)
	return err == nil && matches(uriExpr, s)
}
