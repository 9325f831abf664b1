package contracts

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/language"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Locale is a BCP 47 language tag, such as "en-GB", in the canonical form of
// ECMA-402.
//
// That form is hashed into idempotency fingerprints, so a tag is either brought
// to exactly that form or refused. Refused are the rare tags that would need
// newer CLDR data than golang.org/x/text has: unregistered subtags, several
// variants, and extensions other than private use and the common "u" keys.
type Locale string

const maxLocaleLength = 64

// Constraint implements [schema.Constrained].
func (Locale) Constraint() schema.Constraint {
	return collapsed(schema.String{
		MinLength: 2,
		MaxLength: maxLocaleLength,
		Match: schema.Pattern{
			Expr: `^[A-Za-z]{2,3}` + // language
				`(?:-[A-Za-z]{4})?` + // script
				`(?:-(?:[A-Za-z]{2}|\d{3}))?` + // region
				`(?:-(?:[0-9A-Za-z]{5,8}|\d[0-9A-Za-z]{3}))?` + // variant
				`(?:-[Uu](?:-[A-Za-z]{2}(?:-[0-9A-Za-z]{3,8})+)+)?` + // keywords
				`(?:-[Xx](?:-[0-9A-Za-z]{1,8})+)?$`, // private use
			Rule: `must be a BCP 47 language tag with hyphens, such as "en" or "pt-BR"`,
		},
		Check: checkLocale,
	})
}

// Nearly every tag is two letters for the language, perhaps with two for the
// region, and x/text takes longer over one than the parser over a whole request.
// So these tables remember the codes that it has left as they are.
var steadyLanguages, steadyRegions [26 * 26]atomic.Bool

func checkLocale(tag string) (string, error) {
	lang, rest, _ := strings.Cut(tag, "-")
	langMark, regionMark := markOf(&steadyLanguages, lang, 'a'), markOf(&steadyRegions, rest, 'A')
	if langMark != nil && langMark.Load() && (rest == "" || regionMark != nil && regionMark.Load()) {
		return tag, nil
	}
	canonical, err := canonicalLocale(tag)
	if canonical == tag && langMark != nil && !isKeptAlone(tag) {
		langMark.Store(true)
		if regionMark != nil {
			regionMark.Store(true)
		}
	}
	return canonical, err
}

// markOf returns the entry for code, or nil unless it is two letters of the
// alphabet that starts at first.
func markOf(table *[26 * 26]atomic.Bool, code string, first byte) *atomic.Bool {
	if len(code) != 2 || code[0]-first >= 26 || code[1]-first >= 26 {
		return nil
	}
	return &table[int(code[0]-first)*26+int(code[1]-first)]
}

// isKeptAlone reports whether the reference leaves tag as it is, though it
// replaces that language in any other spelling or company.
func isKeptAlone(tag string) bool { return tag == "bh" || tag == "tw" }

var errLocale = errors.New("must be made of current, registered subtags; a language and region alone are safest")

// canonicalLocale canonicalizes the language and the rest of the tag apart,
// because no setting of x/text gets both right at once.
func canonicalLocale(tag string) (string, error) {
	lower := strings.ToLower(tag)
	switch {
	case isKeptAlone(tag):
		return tag, nil
	case lower == "en-us-posix" || lower == "en-us-u-va-posix":
		return "en-US-u-va-posix", nil
	}
	lang, rest, _ := strings.Cut(lower, "-")
	alias, ok := canonicalLanguage(lang)
	if ok && rest != "" {
		rest, ok = canonicalRest(rest)
	}
	if !ok {
		return "", errLocale
	}
	if tag = joinLocale(alias, rest); len(tag) > maxLocaleLength {
		return "", errLocale
	}
	return tag, nil
}

// canonicalLanguage returns the language that replaces lang, which may bring a
// script or a region with it.
func canonicalLanguage(lang string) (string, bool) {
	switch lang { // where current CLDR data has moved on from that of x/text
	case "nb", "nob":
		return "nb", true
	case "mo", "mol":
		return "ro", true
	case "prs", "drw", "tnf":
		return "fa-AF", true
	case "cnr":
		return "sr-ME", true
	case "swc":
		return "sw-CD", true
	case "gom":
		return "kok", true
	case "knn", "mnk":
		return lang, true
	}
	tag, err := (language.Default | language.Macro).Parse(lang)
	return tag.String(), err == nil && !isListed(unsupportedLanguages, lang)
}

// canonicalRest returns all that follows the language in canonical form.
func canonicalRest(rest string) (string, bool) {
	names, extensions := cutBefore(rest, "u", "x")
	keywords, _ := cutBefore(extensions, "x")
	if anyListed(unsupportedNames, names) || anyListed(unsupportedValues, extensions) || !supportedKeywords(keywords) {
		return "", false
	}
	const neutral = "mul-"
	tag, err := language.Deprecated.Parse(neutral + rest)
	rest, ok := strings.CutPrefix(tag.String(), neutral)
	return rest, ok && err == nil
}

// cutBefore splits subtags at the first that is one of the singletons.
func cutBefore(subtags string, singletons ...string) (before, from string) {
	offset := 0
	for subtag := range strings.SplitSeq(subtags, "-") {
		if slices.Contains(singletons, subtag) {
			return subtags[:max(offset-1, 0)], subtags[offset:]
		}
		offset += len(subtag) + 1
	}
	return subtags, ""
}

// supportedKeywords checks a "u" extension, which may be empty.
func supportedKeywords(extension string) bool {
	var keys []string
	for subtag := range strings.SplitSeq(strings.TrimPrefix(extension, "u-"), "-") {
		switch {
		case len(subtag) == 2:
			if !isListed(supportedKeys, subtag) || slices.Contains(keys, subtag) {
				return false
			}
			keys = append(keys, subtag)
		case len(keys) > 0 && keys[len(keys)-1] == "rg":
			// Subdivisions have aliases; only whole regions are safe.
			if subtag[2:] != "zzzz" || strings.ContainsAny(subtag, "0123456789") {
				return false
			}
		}
	}
	return true
}

// joinLocale adds the script or region that alias brings, unless rest has its own.
func joinLocale(alias, rest string) string {
	lang, brought, _ := strings.Cut(alias, "-")
	switch {
	case rest == "":
		return alias
	case brought == "":
		return lang + "-" + rest
	}
	subtags := strings.Split(rest, "-")
	hasScript := len(subtags[0]) == 4 && subtags[0][0] > '9'
	at := 0
	if hasScript {
		at = 1
	}
	hasRegion := at < len(subtags) && (len(subtags[at]) == 2 || len(subtags[at]) == 3)
	if isScript := len(brought) == 4; isScript && !hasScript || !isScript && !hasRegion {
		subtags = slices.Insert(subtags, at, brought)
	}
	return lang + "-" + strings.Join(subtags, "-")
}

func isListed(list, subtag string) bool { return strings.Contains(list, " "+subtag+" ") }

func anyListed(list, subtags string) bool {
	for subtag := range strings.SplitSeq(subtags, "-") {
		if isListed(list, subtag) {
			return true
		}
	}
	return false
}

// Subtags whose canonical form x/text lacks or gets wrong, and the keys that it
// gets right.
const (
	unsupportedLanguages = " agp ais baz bhk bjq bkb btb cls daf dap dek djl dkl dud duj dwl elp gbc ggo" +
		" ggr gio ill izi jar jaw kdv kgd kpp kzh leg mgx mnt mof mwd nbf nbx nln nlr" +
		" noo nte rmr sap scc scr sgl sgn sul sum tgg tid unp wgw wit wiw xsj yen yiy "
	unsupportedNames = " an cs fq nt pc su yu 530 536 810 891 961" +
		" arevela arevmda heploc baku1926 colb1945 luna1918 petr1708 posix "
	unsupportedValues = " true yes islamicc ethiopic imperial lvariant "
	supportedKeys     = " ca co cu fw hc ms mu nu rg "
)
