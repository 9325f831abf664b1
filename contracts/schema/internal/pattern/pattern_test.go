package pattern_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/pattern"
)

func randomExpr(r *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "K", "é", "😀", "[Kk]", "[Aa]", "[^a]", "[a-é]", `\d`, `\W`, `\.`, "^", "$", `\b`}
	if depth == 0 {
		return atoms[r.IntN(len(atoms))]
	}
	x, y := randomExpr(r, depth-1), randomExpr(r, r.IntN(depth))
	return []string{x + y, y + x, "(?:" + x + "|" + y + ")", "(?:" + x + ")*", "(" + x + ")+", "(?:" + x + ")?", "(?:" + x + "){2,3}"}[r.IntN(7)]
}

func TestAgreesWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	letters := []string{"a", "a", "b", "A", "k", "K", "\u212a", "é", "😀", "1", ".", "\n", "\xff"}
	verdicts := map[bool]int{}
	for range 2000 {
		expr := randomExpr(r, 1+r.IntN(4))
		if r.IntN(2) == 0 {
			expr = "^" + expr + "$"
		}
		p, err := pattern.Compile(expr)
		require.NoError(t, err, expr)
		re := regexp.MustCompile(expr)
		for range 30 {
			s := ""
			for range r.IntN(6) {
				s += strings.Repeat(letters[r.IntN(len(letters))], 1+r.IntN(2)*r.IntN(2)*r.IntN(20))
			}
			if want := re.MatchString(s); p.Match(s) != want {
				t.Fatalf("%q on %q: want %v", expr, s, want)
			}
			verdicts[p.Match(s)]++
		}
	}
	require.Greater(t, min(verdicts[true], verdicts[false]), 10_000)
}

func TestManyStates(t *testing.T) {
	for _, n := range []int{250, 251, 252, 253, 254, 600} { // around the largest table
		p, err := pattern.Compile("^" + strings.Repeat("a", n) + "$")
		require.NoError(t, err)
		for length := n - 1; length <= n+1; length++ {
			require.Equal(t, length == n, p.Match(strings.Repeat("a", length)), "%d of %d", length, n)
		}
	}
}

func TestRefusesWhatECMAScriptReadsDifferently(t *testing.T) {
	for _, expr := range []string{
		`\s`, `[\S]`, `a.b`, `(?i)a`, `(?P<x>a)`, `\pL`, `\x{100}`, `[[:alpha:]]`, `\Aa\z`, `a\-b`, `(?=a)`, `(`,
		`[\w-.]`, `a]`, `a{,3}`, `{a}`, `a{01}`, `a{1,02}`, `^*`, `\b+`, `[]a[]`, `[^]a[]`,
	} {
		_, err := pattern.Compile(expr)
		require.Error(t, err, expr)
	}
	for _, expr := range []string{`[.]`, `[a\-z]`, `[(?]`, `\x7f\/\.`, `[\w.-]`, `[{}\]]`, `a{0}b{0,10}`, `[{01]`} {
		_, err := pattern.Compile(expr)
		require.NoError(t, err, expr)
	}
}
