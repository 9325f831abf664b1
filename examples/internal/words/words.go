// Package words is a text-only ranker for English. It compares the words of a
// request with those that describe a model, and never looks at the model itself.
package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[stem(word)] = true
	}
	return m
}

var (
	fillers = set(`a an the this it its one some any i me my we is are be should would like want need find get give
		show please just very more less rather instead another other different something model asset d and or nor of
		am do you have look looking searching really`)
	links     = set(`with for in on at from to by under beside near made suitable that which`) // what follows is not the thing itself
	negations = set(`no not neither without except excluding`)

	// Qualities describe a thing without naming it.
	qualities = set(`large small big little tiny huge medium long short tall low high wide narrow round square oval
		larger smaller bigger longer shorter taller old new broken simple poly
		black white grey gray red orange yellow green blue purple pink brown teal dark light
		wood oak walnut pine metal iron steel brass gold silver stone glass leather plastic`)
)

// Split returns the words of a text or a file name as they are written:
// "OakChair_02" gives Oak, Chair and 02.
func Split(text string) (words []string) {
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }) {
		start, before := 0, rune(0)
		for i, r := range field {
			if i > 0 && (unicode.IsLower(before) && unicode.IsUpper(r) || unicode.IsDigit(before) != unicode.IsDigit(r)) {
				words, start = append(words, field[start:i]), i
			}
			before = r
		}
		words = append(words, field[start:])
	}
	return words
}

// Fold returns a word in lower case and without accents.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
}

// irregular has the forms for which the rules of stem would not find the singular.
var irregular = map[string]string{
	"wooden": "wood", "golden": "gold", "leaves": "leaf", "loaves": "loaf", "staves": "staff", "scarves": "scarf", "dwarves": "dwarf",
	"elves": "elf", "halves": "half", "cacti": "cactus", "mice": "mouse", "teeth": "tooth", "feet": "foot", "people": "person",
	"children": "child", "lenses": "lens", "canvases": "canvas", "menus": "menu",
}

// stem gives the singular and the plural of a word one form, which need not be a word.
func stem(word string) string {
	word = Fold(word)
	word = cmp.Or(irregular[word], word)
	if len(word) > 3 {
		word = replaceEnding(word, "ss", "ss", "us", "us", "knives", "knife", "shelves", "shelf", "wolves", "wolf", "men", "man", "s", "")
	}
	if len(word) > 3 {
		word = replaceEnding(word, "oe", "o", "se", "s", "ze", "z", "che", "ch", "she", "sh")
	}
	// Any other final e stays, or a plane would be a plan and a note a negation.
	return replaceEnding(word, "ie", "y", "xe", "x")
}

// replaceEnding applies the first pair, of an old ending and a new one, that fits.
func replaceEnding(word string, pairs ...string) string {
	for pair := range slices.Chunk(pairs, 2) {
		if rest, ok := strings.CutSuffix(word, pair[0]); ok {
			return rest + pair[1]
		}
	}
	return word
}

// maxTerm is the length of the longest term, in bytes. A database must be able to index it.
const maxTerm = 100

// Terms returns the words of the texts that a search can find, each once and in
// the form in which they are compared.
func Terms(texts ...string) (terms []string) {
	for _, word := range Split(strings.Join(texts, " ")) {
		if term := stem(word); term != "" && len(term) <= maxTerm && !fillers[term] && !links[term] && !negations[term] && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// A Label is what a model is found by.
type Label struct {
	Title []string // the terms of its title
	All   []string // those, and the terms of its tags
}

// NewLabel returns the label of a model with that title and those tags.
func NewLabel(title string, tags ...string) Label {
	return Label{Terms(title), Terms(append([]string{title}, tags...)...)}
}

func (l Label) count(terms []string) (n int) {
	for _, term := range terms {
		if slices.Contains(l.All, term) {
			n++
		}
	}
	return n
}
