package clients

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A Pattern is what clients make of a regular expression.
type Pattern struct {
	LooksAround bool // it has a look-ahead or a look-behind
	Anchored    bool // it starts with ^ and ends with $
	Unicode     bool // ECMAScript compiles it under the u flag
}

// patternTokens splits a pattern into escapes, group openings, counted repeats
// and single characters.
var patternTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:\\(?:u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|[pP]\{[\w=]+\}|u\{[[:xdigit:]]+\}|u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|c[A-Za-z]|k<[\pL\w$]+>|\d+|.)` +
		`|\(\?(?:[:=!]|<[=!]|<[\pL_$][\pL\w$]*>)|\{\d+(?:,\d*)?\}|.)`)
})

// ReadPattern checks the syntax of a pattern as ECMAScript would.
func ReadPattern(pattern string) Pattern {
	r := patternReader{Pattern: Pattern{Unicode: true}, rest: pattern, groupNames: make(map[string]bool)}
	for r.rest != "" {
		token := r.next()
		r.term(token)
		r.Anchored = token == "$" && pattern[0] == '^'
	}
	r.require(len(r.open) == 0 && r.highestBackref <= r.captures)
	for _, name := range r.namedBackrefs {
		r.require(r.groupNames[name])
	}
	return r.Pattern
}

type patternReader struct {
	Pattern
	rest           string
	open           []bool // for each open group, whether it may be repeated
	repeatable     bool   // whether the last term may be repeated
	captures       int
	highestBackref int
	groupNames     map[string]bool
	namedBackrefs  []string
}

func (r *patternReader) require(ok bool) { r.Unicode = r.Unicode && ok }

func (r *patternReader) next() string {
	const longestToken = 128 // the matcher's cost grows with what it is shown
	_, size := utf8.DecodeRuneInString(r.rest)
	token := r.rest[:size]
	if strings.ContainsAny(token, `\({`) {
		token = patternTokens().FindString(r.rest[:min(len(r.rest), longestToken)])
	}
	r.rest = r.rest[len(token):]
	return token
}

func (r *patternReader) term(token string) {
	afterAtom := r.repeatable
	r.repeatable = false
	switch token[0] {
	case '^', '$', '|':
	case '(':
		looks := strings.ContainsAny(token, "=!")
		if !looks && token != "(?:" {
			r.captures++
			if name, named := strings.CutPrefix(token, "(?"); named {
				r.require(!r.groupNames[name])
				r.groupNames[name] = true
			}
		}
		r.LooksAround = r.LooksAround || looks
		r.open = append(r.open, !looks)
	case ')':
		last := len(r.open) - 1
		if r.require(last >= 0); last >= 0 {
			r.repeatable, r.open = r.open[last], r.open[:last]
		}
	case '*', '+', '?', '{':
		r.require(afterAtom && token != "{" && inOrder(token))
		r.rest = strings.TrimPrefix(r.rest, "?")
	case ']', '}':
		r.require(false)
	case '[':
		r.class()
		r.repeatable = true
	default:
		r.repeatable = token != `\b` && token != `\B`
		r.atom(token)
	}
}

// inOrder reports whether a repeat's lower count is at most its upper one.
func inOrder(repeat string) bool {
	from, to, _ := strings.Cut(strings.Trim(repeat, "{}"), ",")
	low, _ := strconv.ParseFloat(from, 64)
	high, err := strconv.ParseFloat(to, 64)
	return err != nil || low <= high
}

func (r *patternReader) atom(token string) {
	if token[0] != '\\' || token == `\B` {
		return
	}
	if name, ok := strings.CutPrefix(token, `\k`); ok && name != "" {
		r.namedBackrefs = append(r.namedBackrefs, name)
		return
	}
	if n, err := strconv.Atoi(token[1:]); err == nil && token[1] != '0' {
		r.highestBackref = max(r.highestBackref, n)
		return
	}
	r.require(escaped(token) != invalid)
}

func (r *patternReader) class() {
	r.rest = strings.TrimPrefix(r.rest, "^")
	for r.rest != "" && r.rest[0] != ']' {
		low := r.classAtom()
		if len(r.rest) > 1 && r.rest[0] == '-' && r.rest[1] != ']' {
			r.rest = r.rest[1:]
			high := r.classAtom()
			r.require(low >= 0 && low <= high)
		}
	}
	r.require(r.rest != "")
	r.rest = strings.TrimPrefix(r.rest, "]")
}

func (r *patternReader) classAtom() rune {
	c, size := utf8.DecodeRuneInString(r.rest)
	if c != '\\' {
		r.rest = r.rest[size:]
		return c
	}
	if token := r.next(); token != `\-` {
		c = escaped(token)
		r.require(c != invalid)
		return c
	}
	return '-'
}

// What escaped returns for an escape that is not one character.
const (
	characterSet rune = -1 - iota
	invalid
)

// escaped returns the character that an escape stands for.
func escaped(token string) rune {
	if len(token) < 2 {
		return invalid
	}
	letter, argument := token[1], strings.Trim(token[2:], "{}")
	if argument == "" {
		const letters, meanings = `0btnvfr^$\.*+?()[]{}|/`, "\x00\b\t\n\v\f\r" + `^$\.*+?()[]{}|/`
		if i := strings.IndexByte(letters, letter); i >= 0 {
			return rune(meanings[i])
		}
		if strings.IndexByte("dDsSwW", letter) >= 0 {
			return characterSet
		}
		return invalid
	}
	switch letter {
	case 'c':
		return rune(argument[0] % 32)
	case 'u', 'x':
		if high, low, paired := strings.Cut(argument, `\u`); paired {
			return utf16.DecodeRune(escaped(`\u`+high), escaped(`\u`+low))
		}
		if n, err := strconv.ParseInt(argument, 16, 32); err == nil && n <= unicode.MaxRune {
			return rune(n)
		}
	case 'p', 'P':
		if isProperty(argument) {
			return characterSet
		}
	}
	return invalid
}
