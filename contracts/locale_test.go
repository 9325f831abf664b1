package contracts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

func TestLocale(t *testing.T) {
	for tag, want := range map[contracts.Locale]contracts.Locale{
		"\u00a0EN-gb": "en-GB", "iw": "he", "sh": "sr-Latn", "sh-Cyrl-RS": "sr-Cyrl-RS", "sh-BA": "sr-Latn-BA", "sh-x-ab": "sr-Latn-x-ab",
		"prs": "fa-AF", "prs-Arab": "fa-Arab-AF", "prs-IR": "fa-IR", "prs-x-ab": "fa-AF-x-ab", "cnr-1996": "sr-ME-1996",
		"en-UK": "en-GB", "en-840": "en-US", "und-Qaai": "und-Zinh", "nb-NO": "nb-NO", "no": "no",
		"tw": "tw", "TW": "ak", "tw-GH": "ak-GH", "en-us-POSIX": "en-US-u-va-posix",
		"de-u-nu-latn-CA-gregory": "de-u-ca-gregory-nu-latn", "en-u-rg-gbzzzz": "en-u-rg-gbzzzz",

		"en_US": "", "zh-yue": "", "scc": "", "en-SU": "", "en-x-true": "", "en-u-kn": "", "en-u-rg-gbeng": "",
		"en-u-ca-roc-ca-iso8601": "", "de-1901-1996": "", "en-GB-posix": "",
	} {
		// Twice, since codes that are known to be canonical are remembered.
		for range 2 {
			got, err := schema.Normalize(tag)
			require.Equal(t, want, got, tag)
			require.Equal(t, want == "", err != nil, tag)
		}
	}
}

// steady checks that a tag is refused, or normalized to one that stays as it is.
func steady(t *testing.T, tag string) {
	first, err := schema.Normalize(contracts.Locale(tag))
	if err != nil {
		return
	}
	if second, err := schema.Normalize(first); second != first {
		t.Errorf("%q gives %q, and then %q, %v", tag, first, second, err)
	}
}

func TestEveryShortLocaleIsSteady(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for _, a := range letters {
		for _, b := range letters {
			code := string(a) + string(b)
			steady(t, code)
			steady(t, code+"-GH")
			steady(t, "en-"+strings.ToUpper(code))
			for _, c := range letters {
				steady(t, code+string(c))
			}
		}
	}
	for n := range 1000 {
		steady(t, "en-"+string([]byte{byte('0' + n/100), byte('0' + n/10%10), byte('0' + n%10)}))
	}
}

func FuzzLocale(f *testing.F) {
	for _, tag := range []string{"en", "sh-Cyrl-RS", "de-CH-1996-u-nu-latn-ca-islamic-civil-x-a", "prs-u-rg-gbzzzz"} {
		f.Add(tag)
	}
	f.Fuzz(steady)
}
