package words

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
)

// Rankers lists this package's one ranker. Its scores order the matches, but
// have not been calibrated against anyone's judgement, and it says so.
func Rankers() []ranker.Descriptor {
	return []ranker.Descriptor{{Ready: true, Identity: ranker.Identity{
		ID: "title-and-tag-words", ImplementationVersion: "1",
		EvidenceMode: contracts.EvidenceTextOnly, AssuranceCeiling: contracts.AssuranceLow,
		CalibrationID: "uncalibrated", CalibrationVersion: "1",
	}}}
}

// A Wish is what a query asks for.
type Wish struct {
	Terms []string // all that is wanted, in the request, its preferences and the answers
	Nouns []string // those that may name a thing; a model with none of them is no match

	things   []string   // the likeliest of those: "chair" in "old oak chair with arms"
	unwanted [][]string // a model that has all the terms of one of these is no match
}

// Parse reads a query.
func Parse(q workflow.Query) *Wish {
	w := new(Wish)
	w.read(string(q.Request.Query))
	if len(w.Nouns) == 0 && len(w.Terms) > 0 {
		last := w.Terms[len(w.Terms)-1] // "stone" in "large stone"
		w.Nouns, w.things = []string{last}, []string{last}
	}
	for _, a := range q.Answers {
		w.read(string(a.Answer))
	}
	p := q.Request.SoftPreferences
	w.Terms = distinct(w.Terms, Terms(slices.Concat(
		[]string{string(p.Category), string(p.Style), string(p.Era), string(p.Condition)}, p.Materials, p.Colors, p.Tags)...))
	w.Nouns = distinct(w.Nouns)
	for _, phrase := range q.Request.Exclusions {
		w.exclude(Split(phrase))
	}
	return w
}

// Wanted returns a query without what it says is not wanted, to serve as a tag
// of the model that answered it.
func Wanted(query string) string {
	var wanted []string
	for words := range clauses(query) {
		wanted = append(wanted, words...)
	}
	return strings.Join(wanted, " ")
}

// plainer spells out the negations and the ends of clauses that English hides.
var plainer = strings.NewReplacer("n't", " not", "n’t", " not", "anything but ", "not ", "Anything but ", "not ", " but ", ",")

// exclude rules out what the words describe. "Red or blue" describes two things.
func (w *Wish) exclude(words []string) {
	start := 0
	for i, word := range words {
		if word = Fold(word); word == "or" || word == "nor" {
			w.unwanted, start = append(w.unwanted, Terms(words[start:i]...)), i
		}
	}
	w.unwanted = append(w.unwanted, Terms(words[start:]...))
}

// clauses yields the words of each clause: those before a negation, and the rest.
func clauses(text string) iter.Seq2[[]string, []string] {
	return func(yield func(wanted, unwanted []string) bool) {
		ends := func(r rune) bool { return strings.ContainsRune(",;.!?()", r) }
		for clause := range strings.FieldsFuncSeq(plainer.Replace(text), ends) {
			words := Split(clause)
			i := slices.IndexFunc(words, func(word string) bool { return negations[stem(word)] })
			if i < 0 {
				i = len(words)
			}
			if !yield(words[:i], words[i:]) {
				return
			}
		}
	}
}

func distinct(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// read adds a sentence. In English the thing asked for is usually the last noun
// before the first link or comma.
func (w *Wish) read(text string) {
	thing, settled := "", false
	for words, unwanted := range clauses(text) {
		w.exclude(unwanted)
		for _, word := range words {
			settled = settled || thing != "" && links[stem(word)]
			for _, term := range Terms(word) {
				if w.Terms = append(w.Terms, term); !isNoun(term) {
					continue
				}
				if w.Nouns = append(w.Nouns, term); !settled {
					thing = term
				}
			}
		}
		settled = thing != ""
	}
	if thing != "" {
		w.things = append(w.things, thing)
	}
}

func isNoun(term string) bool {
	return len(term) > 1 && !qualities[term] && !strings.ContainsFunc(term, unicode.IsDigit)
}

// Score is from 0.6 to 1 for a model that is the thing asked for, from 0.5 to 0.6
// for one that only has half of the nouns, and otherwise 0. Within each range,
// having more of the terms counts most, and then having little else in the title.
func (w *Wish) Score(l Label) contracts.Score {
	isUnwanted := func(terms []string) bool { return len(terms) > 0 && l.count(terms) == len(terms) }
	if l.count(w.Nouns) == 0 || slices.ContainsFunc(w.unwanted, isUnwanted) {
		return 0
	}
	inTitle := float64(Label{All: l.Title}.count(w.Terms)) / float64(max(1, len(l.Title)))
	fit := (float64(l.count(w.Terms)) + 0.5*inTitle) / (float64(len(w.Terms)) + 0.5)
	switch {
	case l.count(w.things) > 0:
		fit = 0.6 + 0.4*fit
	case 2*l.count(w.Nouns) >= len(w.Nouns):
		fit = 0.5 + 0.1*fit
	default:
		return 0
	}
	return contracts.Score(math.Round(1e4*fit) / 1e4)
}

// Fulfilled reports whether l is a match that has every term. Any model that
// lacks one scores lower.
func (w *Wish) Fulfilled(l Label) bool { return l.count(w.Terms) == len(w.Terms) && w.Score(l) > 0 }
