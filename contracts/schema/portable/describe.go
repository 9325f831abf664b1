package portable

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// A draft is a written schema whose description may yet have to be shortened.
type draft struct {
	place
	schema *tree.Value
	prose  string   // what the author wrote
	length string   // the length of a text, the rule that a model is least likely to break
	rules  []string // rules that are dropped, or hidden by some client
	hints  []string // rules that can only be quoted, such as patterns
}

// maxQuote is the length beyond which a quoted rule is of no help to a model.
const maxQuote = 160

// epsilon, as a minimum, is a common way to write "positive".
const epsilon = 0x1p-52

// newDraft puts the parts' rules into words, but for the branches of union,
// which are written out.
func newDraft(out *tree.Value, parts []*tree.Value, union *tree.Value, at place) *draft {
	d := &draft{schema: out, place: at}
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
	d.length = sentence(capitalize(count(number(unsaid, "minLength"), number(unsaid, "maxLength"), "character")))
	d.say(limits(unsaid))
	for _, s := range unsaid {
		d.sayConditions(s, s == union)
		if d.prose == "" && !at.explained {
			d.hint("Matches %s", s.Get("pattern").Text())
			d.hint("Must not match %s", s.Get("not").Get("pattern").Text())
		}
	}
	if v := string(ownDefault(parts).JSON()); v != "" && v != "[]" && v != "{}" && len(v) <= maxQuote {
		d.say("Default " + v)
	}
	return d
}

func (d *draft) say(rule string) {
	if rule = sentence(rule); rule != "" && !slices.Contains(d.rules, rule) {
		d.rules = append(d.rules, rule)
	}
}

func (d *draft) hint(format, quoted string) {
	if quoted != "" && len(quoted) <= maxQuote {
		d.hints = append(d.hints, fmt.Sprintf(format, quoted))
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
	add("format ", tree.First(parts, "format").Text())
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
		return string(v.JSON())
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
func (d *draft) sayConditions(s *tree.Value, branchesWritten bool) {
	if s.IsFalse() {
		d.say("No value is allowed")
	}
	for _, m := range s.Get("dependentRequired").Members() {
		if len(m.Value.Items()) > 0 {
			d.say(fmt.Sprintf("With %s, also give %s", m.Name, names(m.Value)))
		}
	}
	if excluded, ok := tree.Choices(s.Get("not")); ok && len(s.Get("not").Members()) == 1 {
		d.hint("Never one of %s.", string(tree.NewArray(excluded...).JSON()))
	} else if s.Get("not").Get("pattern") == nil {
		d.hint("Must not fit %s.", string(s.Get("not").JSON()))
	}
	if branches := tree.Branches(s); len(branches) > 0 && !branchesWritten {
		d.sayBranches(branches, s.Get("oneOf") != nil)
	}
	rest := tree.NewObject()
	for _, keyword := range []string{"if", "then", "else", "dependentSchemas", "contains", "minContains", "maxContains", "prefixItems"} {
		rest.Add(keyword, s.Get(keyword))
	}
	if leading, _ := tree.Tuple(s); len(leading) > 0 && len(distinct(leading)) == 1 {
		rest.Delete("prefixItems") // items says it all
	}
	if text := string(rest.JSON()); len(text) > maxQuote {
		d.say("Further conditions apply")
	} else if len(rest.Members()) > 0 {
		d.say("Must also fit " + text)
	}
	d.hint("Keys fit %s.", string(s.Get("propertyNames").JSON()))
	d.hint("Keys by pattern: %s.", string(s.Get("patternProperties").JSON()))
}

func (d *draft) sayBranches(branches []*tree.Value, exactlyOne bool) {
	var options []string
	for _, branch := range branches {
		if keys := requiredKeys(branch); keys != "" {
			options = append(options, keys)
		}
	}
	switch {
	case len(options) < len(branches):
		d.hint("Must fit one of %s.", string(tree.NewArray(branches...).JSON()))
	case exactlyOne:
		d.say("Give exactly one of: " + strings.Join(options, "; "))
	default:
		d.say("Give at least one of: " + strings.Join(options, "; "))
	}
}

// requiredKeys words what a branch requires. A tag is given with its value,
// since its name alone is the same in every branch.
func requiredKeys(branch *tree.Value) string {
	var keys []string
	for _, name := range branch.Get("required").Items() {
		key := name.Text()
		if values, _ := tree.Choices(branch.Get("properties").Get(key)); len(values) == 1 {
			key += " = " + string(values[0].JSON())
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

// describe writes the description as it now stands into the schema, and
// returns the bytes that it takes there.
func (d *draft) describe() int {
	text := d.prose
	if words := strings.TrimSpace(strings.Join(slices.Concat([]string{d.length}, d.rules, d.hints), " ")); words != "" {
		text = strings.TrimSpace(sentence(text) + " " + words)
	}
	d.schema.Delete("description")
	if text == "" {
		return 0
	}
	description := tree.NewString(text)
	d.schema.Add("description", description)
	return len(`"description":`) + len(description.JSON())
}
