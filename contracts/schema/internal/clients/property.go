package clients

import (
	"slices"
	"strings"
	"unicode"
)

// isProperty reports whether ECMAScript takes the text between the braces of \p{}.
// A script is known by its full name, and the most used ones by their code too.
func isProperty(text string) bool {
	name, value, valued := strings.Cut(text, "=")
	switch {
	case !valued:
		return isCategory(name) || slices.Contains(binaryProperties, name)
	case name == "General_Category" || name == "gc":
		return isCategory(value)
	case name == "Script" || name == "sc" || name == "Script_Extensions" || name == "scx":
		return unicode.Scripts[value] != nil || slices.Contains(scriptCodes, value)
	}
	return false
}

func isCategory(name string) bool {
	return unicode.Categories[name] != nil || unicode.CategoryAliases[name] != ""
}

var scriptCodes = strings.Fields("Arab Armn Beng Cyrl Deva Geor Grek Hang Hani Hebr Hira Kana Latn Taml Zinh Zyyy")

var binaryProperties = strings.Fields(`Any ASCII Assigned ASCII_Hex_Digit AHex Alphabetic Alpha Bidi_Control Bidi_C Bidi_Mirrored Bidi_M
	Case_Ignorable CI Cased Changes_When_Casefolded CWCF Changes_When_Casemapped CWCM Changes_When_Lowercased CWL
	Changes_When_NFKC_Casefolded CWKCF Changes_When_Titlecased CWT Changes_When_Uppercased CWU Dash Default_Ignorable_Code_Point DI
	Deprecated Dep Diacritic Dia Emoji Emoji_Component EComp Emoji_Modifier EMod Emoji_Modifier_Base EBase Emoji_Presentation EPres
	Extended_Pictographic ExtPict Extender Ext Grapheme_Base Gr_Base Grapheme_Extend Gr_Ext Hex_Digit Hex IDS_Binary_Operator IDSB
	IDS_Trinary_Operator IDST ID_Continue IDC ID_Start IDS Ideographic Ideo Join_Control Join_C Logical_Order_Exception LOE
	Lowercase Lower Math Noncharacter_Code_Point NChar Pattern_Syntax Pat_Syn Pattern_White_Space Pat_WS Quotation_Mark QMark
	Radical Regional_Indicator RI Sentence_Terminal STerm Soft_Dotted SD Terminal_Punctuation Term Unified_Ideograph UIdeo
	Uppercase Upper Variation_Selector VS White_Space space XID_Continue XIDC XID_Start XIDS`)
