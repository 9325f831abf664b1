package repair

import (
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A textRule is what one alternative of a schema asks of a string.
type textRule struct {
	choices           map[string]bool // if not nil, the only valid strings
	shortest, longest int64
	patterns          []*regexp.Regexp
	formatted         bool // it has a format that neither "" nor any JSON fits
}

// allows reports whether text, which is empty or JSON, may be valid.
func (r textRule) allows(text string) bool {
	length := int64(utf8.RuneCountInString(text))
	return (r.choices == nil || r.choices[text]) && r.shortest <= length && length <= r.longest && !r.formatted &&
		!slices.ContainsFunc(r.patterns, func(p *regexp.Regexp) bool { return !p.MatchString(text) })
}

func (c *compiler) textRule(parts []*tree.Value) textRule {
	r := textRule{longest: math.MaxInt64}
	for _, s := range parts {
		if r.choices == nil {
			r.choices = c.choicesOf(s)
		}
		if n := s.Get("minLength").Number(); n != nil {
			shortest, _ := n.Int64()
			r.shortest = max(r.shortest, shortest)
		}
		if n := s.Get("maxLength").Number(); n != nil {
			longest, _ := n.Int64()
			r.longest = min(r.longest, longest)
		}
		if p := c.patternOf(s); p != nil {
			r.patterns = append(r.patterns, p)
		}
		switch s.Get("format").Text() {
		case "date-time", "date", "time", "duration", "email", "hostname", "uri", "uuid":
			r.formatted = true
		}
	}
	return r
}

// choicesOf returns the strings among the const or enum of s, or nil if it has neither.
func (c *compiler) choicesOf(s *tree.Value) map[string]bool {
	values, listed := tree.Choices(s)
	if listed && c.choices[s] == nil {
		c.choices[s] = make(map[string]bool)
		for _, v := range values {
			if v.Is(tree.String) {
				c.choices[s][v.Text()] = true
			}
		}
	}
	return c.choices[s]
}

// patternOf returns the pattern of s, or nil if it has none that Go can read.
func (c *compiler) patternOf(s *tree.Value) *regexp.Regexp {
	pattern := s.Get("pattern")
	p, known := c.patterns[pattern]
	if !known && pattern != nil {
		p = c.regexps.Compile(pattern.Text()) // what cannot be read refuses nothing
		c.patterns[pattern] = p
	}
	return p
}
