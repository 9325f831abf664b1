package portable

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// A draft is a written schema whose description may yet have to be shortened.
type draft struct {
	place
	schema    *tree.Value
	parts     []*tree.Value // what it was written from
	union     *tree.Value   // the part whose branches it has, if any
	shortened bool          // some of the words below found no room

	prose  string   // what the author wrote
	length string   // the length of a text, the rule that a model is least likely to break
	rules  []string // rules that are dropped, or hidden by some client
	hints  []string // rules that can only be quoted, such as patterns
}

// Beyond these, words are of no help to a model.
const (
	maxQuote = 160  // the bytes of a quoted rule
	maxRule  = 1500 // the bytes of a rule in words
	maxRules = 64
)

// epsilon, as a minimum, is a common way to write "positive".
const epsilon = 0x1p-52

// newDraft puts the parts' rules into words, but for the branches of union,
// which are written out.
func (w *writer) newDraft(out *tree.Value, parts []*tree.Value, union *tree.Value, at place) *draft {
	d := &draft{schema: out, parts: parts, union: union, place: at}
	members := make(map[*tree.Value]bool)
	for _, s := range parts {
		for _, member := range s.Get("allOf").Items() {
			members[member] = true
		}
	}
	var unsaid []*tree.Value
	for _, s := range parts {
		description := s.Get("description").Text()
		if members[s] && description != "" {
			d.say(description) // a member of allOf is a rule, here in its author's words
			if s.Get("type") == nil {
				continue
			}
		} else if d.prose == "" {
			d.prose = description
		}
		unsaid = append(unsaid, s)
	}
	if d.prose == "" {
		d.prose = tree.First(parts, "title").Text()
	}
	if len(d.prose) > clients.CodexBudget {
		d.prose, d.shortened = firstSentence(strings.ToValidUTF8(d.prose[:maxRule], "")), true
	}
	d.length = sentence(capitalize(count(number(unsaid, "minLength"), number(unsaid, "maxLength"), "character")))
	d.say(limits(unsaid))
	for _, s := range unsaid {
		w.sayConditions(d, s)
		pattern, unexplained := s.Get("pattern").Text(), d.prose == "" && !at.explained
		if unexplained || lacksOnlyAnchors(pattern) {
			d.hint("Matches %s", pattern)
		}
		if unexplained {
			d.hint("Must not match %s", s.Get("not").Get("pattern").Text())
		}
	}
	if v := quoted(ownDefault(parts)); v != "" && v != "[]" && v != "{}" {
		d.say("Default " + v)
	}
	if tree.First(parts, "deprecated").IsTrue() {
		d.say("Deprecated")
	}
	if examples := tree.First(parts, "examples").Items(); len(examples) > 0 {
		d.hint("For example %s.", quoted(examples[0]))
	}
	if !w.takeRoom(len(d.text())) {
		d.prose, d.rules, d.hints, d.shortened = "", nil, nil, true
	}
	return d
}

func (d *draft) say(rule string) {
	if len(rule) > maxRule || len(d.rules) == maxRules {
		d.shortened = true
	} else if rule = sentence(rule); rule != "" && !slices.Contains(d.rules, rule) {
		d.rules = append(d.rules, rule)
	}
}

func (d *draft) hint(format, text string) {
	if text != "" && len(text) <= maxQuote && len(d.hints) < maxRules {
		d.hints = append(d.hints, fmt.Sprintf(format, text))
	}
}

// lacksOnlyAnchors reports whether a pattern is short and plain enough to read,
// and is left out because it is not anchored.
func lacksOnlyAnchors(pattern string) bool {
	if len(pattern) > maxPattern || strings.ContainsFunc(pattern, func(r rune) bool { return r < ' ' || r > '~' }) {
		return false
	}
	p := clients.ReadPattern(pattern)
	return !p.Anchored && !p.LooksAround
}

// quoted returns v as JSON, or "" if it is too long to be of help.
func quoted(v *tree.Value) string {
	if text, whole := v.Excerpt(maxQuote); whole {
		return text
	}
	return ""
}

// listOf returns the values as JSON, or the start of a list too long for a rule.
func listOf(values []*tree.Value) string {
	text, _ := tree.NewArray(values...).Excerpt(2 * maxRule)
	return strings.TrimSuffix(text[1:], "]")
}

// sayChoices words a list of values that cannot be written as an enum.
func (w *writer) sayChoices(d *draft, parts []*tree.Value, types tree.Types) {
	switch enum := w.choices(parts, types); {
	case enum.ItemTypes()&^(tree.String|tree.Null) == 0 && !clients.ListsEmptyText(enum):
	case len(enum.Items()) == 1:
		d.say("Must be " + listOf(enum.Items()))
	default:
		d.say("One of " + listOf(enum.Items()))
	}
}

// limits words the bounds of a value, as in "1 to 32 items, no repeats".
func limits(parts []*tree.Value) string {
	var words []string
	add := func(prefix, text string) {
		if text != "" {
			words = append(words, prefix+text)
		}
	}
	above, minimum := number(parts, "exclusiveMinimum"), number(parts, "minimum")
	if n, _ := strconv.ParseFloat(minimum, 64); above == "" && n > 0 && n <= epsilon {
		above, minimum = "0", ""
	}
	add("above ", above)
	add("", span(minimum, number(parts, "maximum")))
	add("below ", number(parts, "exclusiveMaximum"))
	add("a multiple of ", number(parts, "multipleOf"))
	add("format ", tree.Clip(tree.First(parts, "format").Text()))
	add("encoded as ", tree.Clip(tree.First(parts, "contentEncoding").Text()))
	add("", count(number(parts, "minItems"), cmp.Or(number(parts, "maxItems"), tupleLength(parts)), "item"))
	add("", count(number(parts, "minProperties"), number(parts, "maxProperties"), "key"))
	if tree.First(parts, "uniqueItems").IsTrue() {
		add("", "no repeats")
	}
	return capitalize(strings.Join(words, ", "))
}

// number returns a numeric keyword as it was spelled, or "".
func number(parts []*tree.Value, keyword string) string {
	if v := tree.First(parts, keyword); v.Is(tree.Number) {
		return quoted(v)
	}
	return ""
}

func count(low, high, unit string) string {
	if low == "0" {
		low = ""
	}
	switch text := span(low, high); {
	case text == "":
		return ""
	case cmp.Or(high, low) == "1":
		return text + " " + unit
	default:
		return text + " " + unit + "s"
	}
}

func capitalize(ascii string) string {
	first := min(1, len(ascii))
	return strings.ToUpper(ascii[:first]) + ascii[first:]
}

// tupleLength returns the length of a tuple that allows no further items, or "".
func tupleLength(parts []*tree.Value) string {
	for _, s := range parts {
		if leading, rest := tree.Tuple(s); rest.IsFalse() {
			return strconv.Itoa(len(leading))
		}
	}
	return ""
}

func span(low, high string) string {
	switch {
	case low == "" && high == "":
		return ""
	case low == "":
		return "at most " + high
	case high == "":
		return "at least " + low
	case low == high:
		return "exactly " + low
	}
	return low + " to " + high
}

// sayConditions words the rules of one part that have no portable keyword.
func (w *writer) sayConditions(d *draft, s *tree.Value) {
	if s.IsFalse() {
		d.say("No value is allowed")
	}
	for _, m := range s.Get("dependentRequired").Members() {
		if len(m.Value.Items()) > 0 {
			d.say(fmt.Sprintf("With %s, also give %s", m.Name, names(m.Value)))
		}
	}
	if excluded, ok := tree.Choices(s.Get("not")); ok && len(s.Get("not").Members()) == 1 {
		d.hint("Never one of %s.", quoted(tree.NewArray(excluded...)))
	} else if s.Get("not").Get("pattern") == nil {
		d.hint("Must not fit %s.", quoted(s.Get("not")))
	}
	if len(tree.Branches(s)) > 0 && s != d.union && !w.sayBranches(d, w.branches(s, tree.AnyType), s.Get("oneOf") != nil) {
		d.hint("Must fit one of %s.", quoted(tree.NewArray(tree.Branches(s)...)))
	}
	rest := tree.NewObject()
	for _, keyword := range []string{"if", "then", "else", "dependentSchemas", "contains", "minContains", "maxContains", "prefixItems"} {
		rest.Add(keyword, s.Get(keyword))
	}
	if leading, _ := tree.Tuple(s); len(leading) > 0 && len(tree.Distinct(leading)) == 1 {
		rest.Delete("prefixItems") // items says it all
	}
	if text := quoted(rest); text == "" {
		d.say("Further conditions apply")
	} else if len(rest.Members()) > 0 {
		d.say("Must also fit " + text)
	}
	d.hint("Keys fit %s.", quoted(s.Get("propertyNames")))
	d.hint("Keys by pattern: %s.", quoted(s.Get("patternProperties")))
}

// sayBranches words the keys that each branch requires, and reports whether
// every branch requires some.
func (w *writer) sayBranches(d *draft, branches [][]*tree.Value, exactlyOne bool) bool {
	var options []string
	for _, branch := range branches {
		keys := w.requiredKeys(branch)
		if keys == "" {
			return false
		}
		options = append(options, keys)
	}
	switch {
	case len(options) < 2 && d.union != nil: // required says it all
	case len(options) == 0:
	case exactlyOne:
		d.say("Give exactly one of: " + strings.Join(options, "; "))
	default:
		d.say("Give at least one of: " + strings.Join(options, "; "))
	}
	return true
}

// requiredKeys words what a branch requires. A tag is given with its value,
// since its name alone is the same in every branch.
func (w *writer) requiredKeys(branch []*tree.Value) string {
	var keys []string
	for _, name := range required(branch).Items() {
		key := name.Text()
		if values, _ := tree.Choices(w.parts(w.propertySchemas(branch, key)...)...); len(values) == 1 && quoted(values[0]) != "" {
			key += " = " + quoted(values[0])
		}
		keys = append(keys, key)
	}
	return strings.Join(keys, " and ")
}

func names(list *tree.Value) string {
	var texts []string
	for _, name := range list.Items() {
		texts = append(texts, name.Text())
	}
	return strings.Join(texts, " and ")
}

func sentence(text string) string {
	if text = strings.TrimSpace(text); text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

// text returns the description as it now stands.
func (d *draft) text() string {
	if words := strings.TrimSpace(strings.Join(slices.Concat([]string{d.length}, d.rules, d.hints), " ")); words != "" {
		return strings.TrimSpace(sentence(d.prose) + " " + words)
	}
	return d.prose
}

// describe writes the description into the schema, and returns the bytes that
// it takes there.
func (d *draft) describe() int {
	text := d.text()
	d.schema.Delete("description")
	if text == "" {
		return 0
	}
	description := tree.NewString(text)
	d.schema.Add("description", description)
	return len(`"description":`) + len(description.JSON())
}
