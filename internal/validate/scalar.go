package validate

import (
	"math/big"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// scalar applies the keywords that hold no schema and look at no member.
func (t *step) scalar() {
	if named := t.get("type"); named != nil && named.NamedTypes()&t.v.Type() == 0 {
		t.need(false, schema.CodeType, "must have the type "+strings.Join(named.NamedTypes().Names(), " or "))
		return
	}
	if c := t.get("const"); c != nil && c.Key() != t.v.Key() {
		t.need(false, schema.CodeConst, "must be "+excerpt(c))
	}
	if enum := t.get("enum"); enum != nil && !enum.Lists(t.v) {
		t.need(false, schema.CodeEnum, "must be one of "+excerpt(enum))
	}
	if t.v.Is(tree.Number) {
		t.number()
	}
	if !t.v.Is(tree.String) || !t.meter.Spend(tree.TextSteps(t.v.Text())) {
		return
	}
	t.count("minLength", "maxLength", utf8.RuneCountInString(t.v.Text()), "characters")
	if pattern := t.get("pattern"); pattern != nil {
		if matches, known := t.matches(pattern.Text(), t.v.Text()); known && !matches {
			t.need(false, schema.CodePattern, "must match "+excerpt(pattern))
		}
	}
}

// excerpt quotes a part of the schema for a rule.
func excerpt(v *tree.Value) string {
	text, whole := v.Excerpt(200)
	if !whole {
		text += tree.Cut
	}
	return text
}

func (t *step) number() {
	n := t.v.Number()
	if n == nil {
		t.need(false, schema.CodeType, "must be a number of a sensible size")
		return
	}
	bound := func(keyword string, code schema.Code, direction int, open bool, closedWords, openWords string) {
		limit := t.get(keyword)
		if limit.Number() == nil {
			return
		}
		if order := n.Cmp(limit.Number()) * direction; open {
			t.need(order > 0, code, "must be "+openWords+" "+excerpt(limit))
		} else {
			t.need(order >= 0, code, "must be "+closedWords+" "+excerpt(limit))
		}
	}
	// Draft-04 makes a bound exclusive with true beside it.
	bound("minimum", schema.CodeMinimum, 1, t.get("exclusiveMinimum").IsTrue(), "at least", "above")
	bound("maximum", schema.CodeMaximum, -1, t.get("exclusiveMaximum").IsTrue(), "at most", "below")
	bound("exclusiveMinimum", schema.CodeMinimum, 1, true, "", "above")
	bound("exclusiveMaximum", schema.CodeMaximum, -1, true, "", "below")
	if unit := t.get("multipleOf"); unit.Number() != nil && unit.Number().Sign() > 0 {
		// Decimals are not exact in binary, so the last of 256 bits are rounded away.
		quotient := new(big.Float).Quo(n, unit.Number()).SetPrec(200)
		t.need(quotient.IsInt(), schema.CodeMultipleOf, "must be a multiple of "+excerpt(unit))
	}
}

// count applies a pair of keywords that bound a number of things.
func (t *step) count(least, most string, n int, things string) {
	for _, keyword := range []string{least, most} {
		limit := t.get(keyword).Number()
		if limit == nil {
			continue
		}
		if bound, _ := limit.Int64(); keyword == least && int64(n) < bound {
			t.need(false, schema.Code(keyword), "must have at least "+excerpt(t.get(keyword))+" "+things)
		} else if keyword == most && int64(n) > bound {
			t.need(false, schema.Code(keyword), "must have at most "+excerpt(t.get(keyword))+" "+things)
		}
	}
}

// escapes finds ECMAScript's escape for a code unit, and skips every other.
var escapes = regexp.MustCompile(`(?s)\\(?:u([[:xdigit:]]{4})|u\{([[:xdigit:]]+)\}|.)`)

// matches reports whether text matches the pattern, and whether Go can tell.
func (c *checker) matches(pattern, text string) (matches, known bool) {
	if !c.meter.Spend((1 + tree.TextSteps(pattern)) * (1 + tree.TextSteps(text))) {
		return false, false
	}
	if strings.Contains(pattern, `\u`) {
		pattern = escapes.ReplaceAllStringFunc(pattern, func(escape string) string {
			if code, ok := strings.CutPrefix(escape, `\u`); ok && code != "" {
				return `\x{` + strings.Trim(code, "{}") + `}`
			}
			return escape
		})
	}
	re := c.patterns.Compile(pattern)
	if re == nil {
		c.skip("a pattern that Go cannot read, such as one with a look-ahead")
		return false, false
	}
	return re.MatchString(text), true
}
