package contracts

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

const (
	shortestSecret = 8  // anything shorter would also match ordinary words
	longestSecret  = 16 // of a longer part, any run of this length gives too much away
)

var (
	anyURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)https?(?::(?:\\*/){2}|%(?:25)*3A(?:%(?:25)*2F){2})[^\s"]+`)
	})
	anyEscape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`%(?:25)*([[:xdigit:]]{2})|\\+x([[:xdigit:]]{2})|\\+u([[:xdigit:]]{4})|&(?:amp|#\d+|#[Xx][[:xdigit:]]+);|\\+`)
	})
)

// Scrub returns message with [schema.Redacted] in the place of the URL, and of
// each part of it that has 8 or more characters: the host and its labels, the
// path and its segments, the query and its values, and the fragment. It finds
// them in either letter case, percent-encoded or not, escaped as in JSON, Go or
// HTML, and cut down to as few as 16 characters. Every other URL goes too, since
// a redirect's target is as secret as its source.
func (u DownloadURL) Scrub(message string) string {
	if u.Reveal() == "" {
		return message
	}
	message = anyURL().ReplaceAllLiteralString(message, schema.Redacted)
	secrets := u.secrets()
	plain, starts := unescape(message)

	var clean strings.Builder
	hiddenTo := -1 // in plain
	for i := range len(plain) {
		for end := min(i+longestSecret, len(plain)); end >= i+shortestSecret && end > hiddenTo; end-- {
			if secrets[plain[i:end]] {
				if i > hiddenTo {
					clean.WriteString(message[starts[max(hiddenTo, 0)]:starts[i]] + schema.Redacted)
				}
				hiddenTo = end
			}
		}
	}
	return clean.String() + message[starts[max(hiddenTo, 0)]:]
}

// secrets returns the texts that give a part of u away, unescaped.
func (u DownloadURL) secrets() map[string]bool {
	rest, fragment, _ := strings.Cut(strings.TrimPrefix(u.Reveal(), https), "#")
	rest, query, _ := strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	parts := []string{host, path, fragment}
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if strings.Trim(value, "=") == "" {
			value = name
		}
		parts = append(parts, value) // a name such as "signature" is no secret
	}

	secrets := map[string]bool{}
	add := func(secret string) {
		n := min(len(secret), longestSecret)
		for i := 0; n >= shortestSecret && i+n <= len(secret); i++ {
			secrets[secret[i:i+n]] = true
		}
	}
	query, _ = unescape(query)
	add(query)
	for _, part := range parts {
		part, _ = unescape(part)
		// Ever finer: the part, its segments, their fields, and their words.
		for _, separators := range []string{"", "/:", "/:.;,=&", "/:.;,=& -_~"} {
			for piece := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
				add(piece)
			}
		}
	}
	// Many URLs hold these words, and so do the messages about them.
	for _, word := range []string{"attachment", "download", "filename"} {
		delete(secrets, word)
	}
	return secrets
}

// unescape returns the one text that all the spellings of s share. For each byte
// of it, and for its end, starts has the place in s that it comes from.
func unescape(s string) (plain string, starts []int) {
	var text []byte
	emit := func(c byte, from int) {
		switch {
		case c == '+':
			c = ' '
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		}
		text, starts = append(text, c), append(starts, from)
	}
	for at := 0; at < len(s); {
		match := anyEscape().FindStringSubmatchIndex(s[at:])
		if match == nil {
			match = []int{len(s) - at, len(s) - at}
		}
		for i := range match[0] {
			emit(s[at+i], at+i)
		}
		for _, c := range []byte(escaped(s[at:], match)) {
			if c != '\\' {
				emit(c, at+match[0])
			}
		}
		at += match[1]
	}
	return string(text), append(starts, len(s))
}

// escaped returns what a match of anyEscape in s stands for.
func escaped(s string, match []int) string {
	group := slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
	if group < 0 {
		return html.UnescapeString(s[match[0]:match[1]])
	}
	digits := s[match[2+group]:match[3+group]]
	code, _ := strconv.ParseUint(digits, 16, 16) // the pattern has checked them
	if len(digits) == 2 {
		return string([]byte{byte(code)})
	}
	return string(rune(code))
}
