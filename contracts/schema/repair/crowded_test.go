package repair_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/repair"
)

func TestCrowdedArgumentsAreLeftAlone(t *testing.T) {
	r, err := repair.New([]byte(`{"type":"object","properties":{"n":{"type":"array","items":{"type":"integer"}}}}`), nil)
	require.NoError(t, err)
	for commas, want := range map[int]int{19_998: 1, 19_999: 0} {
		_, changes := r.Repair([]byte(`{"n":[` + strings.Repeat("0,", commas) + `"5"]}`))
		require.Len(t, changes, want)
	}
}

func TestLimitsCountWhatIsDecoded(t *testing.T) {
	r, err := repair.New([]byte(`{"properties":{"n":{"type":"array","items":{"$ref":"#/properties/n"}}}}`), nil)
	require.NoError(t, err)
	list := func(items int) string { return `"\u005b` + strings.Repeat(`\u005b]\u002c`, items-1) + `\u005b]]"` }
	rereadOften := `[` + strings.Repeat(" ", 900_000) + `]`
	for range 6 {
		rereadOften = `[` + strconv.Quote(rereadOften) + `]`
	}
	for name, c := range map[string]struct {
		value    string
		repaired bool
	}{
		"within the limit":   {list(19_000), true},
		"escaped commas":     {list(21_000), false},
		"over two strings":   {`[` + list(11_000) + `,` + list(11_000) + `]`, false},
		"strings in strings": {rereadOften, false},
	} {
		args := `{"n":` + c.value + `}`
		got, changes := r.Repair([]byte(args))
		require.Equal(t, c.repaired, string(got) != args, name)
		require.Equal(t, c.repaired, len(changes) > 0, name)
	}
}

func TestChangesAreBounded(t *testing.T) {
	for _, key := range []string{"n", strings.Repeat("k", 100_000)} {
		r, err := repair.New([]byte(`{"properties":{"`+key+`":{"items":{"type":"integer"}}}}`), nil)
		require.NoError(t, err)
		got, changes := r.Repair([]byte(`{"` + key + `":[` + strings.Repeat(`"5",`, 9999) + `"5"]}`))
		require.NotContains(t, string(got), `"5"`)
		require.Equal(t, repair.Change{Kind: repair.Unlisted}, changes[len(changes)-1])
		require.Less(t, len(fmt.Sprint(changes)), 64<<10)
	}
}

// chain returns a schema whose every property starts somewhere in one chain of
// references. Each link has the keywords too.
func chain(links int, keywords string) []byte {
	var properties, defs strings.Builder
	for i := range links {
		fmt.Fprintf(&properties, `"p%d":{"$ref":"#/$defs/%[1]d"},`, i)
		fmt.Fprintf(&defs, `"%d":{%s"$ref":"#/$defs/%d"},`, i, keywords, i+1)
	}
	return fmt.Appendf(nil, `{"properties":{%s"end":{}},"$defs":{%s"%d":{"type":"integer"}}}`, &properties, &defs, links)
}

func TestLongChainOfReferences(t *testing.T) {
	for keywords, complete := range map[string]bool{``: true, `"title":"A link",`: true, `"minimum":0,`: false} {
		r, err := repair.New(chain(2000, keywords), nil)
		require.NoError(t, err)
		require.Equal(t, complete, r.Complete(), keywords)
		got, _ := r.Repair([]byte(`{"p0":"5"}`))
		require.JSONEq(t, `{"p0":5}`, string(got), keywords)
	}
}
