package schema

import (
	"cmp"
	"reflect"
	"strings"
)

// explain records why the record v fails t, which applies for the given reason.
func (t *test) explain(v reflect.Value, reason string, f *Faults) {
	var duties []*test
	switch {
	case t.op == opAll:
		duties = t.parts
	case t.op == opIf && allHold(t.parts, v):
		duties, reason = t.then, " when "+sentences(t.parts, " and ")+reason
	case t.op == opIf:
		duties, reason = t.otherwise, " unless "+sentences(t.parts, " and ")+reason
	default:
		if path, code, quality := t.claim(); path != "" {
			f.Add(path, code, cmp.Or(t.rule, "must be "+quality)+reason)
		} else {
			f.Add("", CodeAnyOf, "must be such that "+t.sentence()+reason)
		}
	}
	for _, duty := range duties {
		if !duty.holds(v) {
			duty.explain(v, reason, f)
		}
	}
}

// claim returns what t says of one path, in words that follow "is".
// The path is empty if t speaks of several.
func (t *test) claim() (path string, code Code, quality string) {
	switch t.op {
	case opHas:
		return t.path, CodeRequired, "present"
	case opIs:
		return t.path, enumCode(t.literals), spellChoice(t.literals)
	case opAtLeast:
		return t.path, CodeMinimum, "at least " + spell(t.literals[0])
	case opAtMost:
		return t.path, CodeMaximum, "at most " + spell(t.literals[0])
	case opNonEmpty:
		return t.path, CodeMinItems, "non-empty"
	case opContains:
		return t.path, CodeContains, "a list that holds " + spell(t.literals[0])
	case opMatches:
		return t.path, CodePattern, "a match for " + t.literals[0].(string)
	case opNot:
		path, _, quality = t.parts[0].claim()
		switch t.parts[0].op {
		case opHas:
			return path, CodeForbidden, "absent"
		case opNonEmpty:
			return path, CodeMaxItems, "empty"
		}
		return path, CodeForbidden, "other than " + quality
	}
	return "", "", ""
}

// sentence returns t as a statement.
func (t *test) sentence() string {
	if path, _, quality := t.claim(); path != "" {
		return path[1:] + " is " + quality
	}
	switch t.op {
	case opNot:
		return "it is not so that " + t.parts[0].sentence()
	case opAll:
		return sentences(t.parts, " and ")
	case opAny:
		return "either " + sentences(t.parts, " or ")
	}
	premise := sentences(t.parts, " and ")
	switch {
	case t.then == nil:
		return "unless " + premise + ", " + sentences(t.otherwise, " and ")
	case t.otherwise == nil:
		return "when " + premise + ", " + sentences(t.then, " and ")
	}
	return "when " + premise + ", " + sentences(t.then, " and ") + "; otherwise " + sentences(t.otherwise, " and ")
}

func sentences(tests []*test, conjunction string) string {
	words := make([]string, len(tests))
	for i, t := range tests {
		words[i] = t.sentence()
		if len(tests) > 1 && t.op > opNot {
			words[i] = "(" + words[i] + ")"
		}
	}
	return strings.Join(words, conjunction)
}
