package words_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func TestRanking(t *testing.T) {
	titles := []string{"chair", "OakChair02", "stairs_wood", "barrel_small", "barrel_large", "barrel small stack", "Café table", "table lamp", "shelf", "box", "stool", "music note", "stone"}
	type request = contracts.RequestSpec
	for _, c := range []struct {
		request request
		answer  contracts.Prose
		want    []string
	}{
		{request{Query: "Chairs"}, "", []string{"chair", "OakChair02"}},
		{request{Query: "an old rustic oak tavern chair with a cushion"}, "", []string{"OakChair02", "chair"}},
		{request{Query: "chair 02"}, "", []string{"OakChair02", "chair"}},
		{request{Query: "wooden spaceship"}, "", nil},
		{request{Query: "wooden"}, "", []string{"stairs_wood"}},
		{request{Query: "the"}, "", nil},
		{request{Query: "barrel, small"}, "", []string{"barrel_small", "barrel small stack", "barrel_large"}},
		{request{Query: "lamp for a table"}, "", []string{"table lamp", "Café table"}},
		{request{Query: "cafe"}, "", []string{"Café table"}},
		{request{Query: "shelves"}, "", []string{"shelf"}},
		{request{Query: "boxes"}, "", []string{"box"}},
		{request{Query: "barrel", Exclusions: []string{"small stack"}}, "", []string{"barrel_small", "barrel_large"}},
		{request{Query: "chair", SoftPreferences: contracts.SoftPreferences{Materials: []string{"oak"}}}, "", []string{"OakChair02", "chair"}},
		{request{Query: "barrel"}, "not small", []string{"barrel_large"}},
		{request{Query: "chair"}, "Not this one.", []string{"chair", "OakChair02"}},
		{request{Query: "notes"}, "", []string{"music note"}},
		{request{Query: "large stone"}, "", []string{"stone"}},
		{request{Query: "I am looking for a stool"}, "", []string{"stool"}},
		{request{Query: "a stool that looks really sturdy"}, "", []string{"stool"}},
		{request{Query: "a stool suitable for a tavern"}, "", []string{"stool"}},
		{request{Query: "a barrel that isn't small"}, "", []string{"barrel_large"}},
		{request{Query: "any barrel except the small ones"}, "", []string{"barrel_large"}},
		{request{Query: "barrel, not large or a stack"}, "", []string{"barrel_small"}},
		{request{Query: "barrel", Exclusions: []string{"large or stacks"}}, "", []string{"barrel_small"}},
		{request{Query: "barrel"}, "I don’t want a small one", []string{"barrel_large"}},
		{request{Query: "barrel"}, "Anything but small", []string{"barrel_large"}},
		{request{Query: "chair"}, "not a chair but a stool", []string{"stool"}},
	} {
		wish := words.Parse(workflow.Query{Request: c.request, Answers: []model.Answer{{Answer: c.answer}}})
		score := func(title string) contracts.Score { return wish.Score(words.NewLabel(title)) }
		got := slices.DeleteFunc(slices.Clone(titles), func(title string) bool { return score(title) < contracts.LowAssuranceScore })
		slices.SortStableFunc(got, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
		assert.Equal(t, c.want, append([]string(nil), got...), "%s / %s", c.request.Query, c.answer)
	}
}

func TestAPluralIsItsSingularAndNoOtherWord(t *testing.T) {
	seen := map[string]string{}
	for pair := range strings.FieldsSeq(`axe/axes knife/knives leaf/leaves valve/valves bookshelf/bookshelves zombie/zombies pie/pies
		berry/berries glass/glasses vase/vases bench/benches bush/bushes bus/buses cactus/cacti lens/lenses shoe/shoes potato/potatoes
		toe/toes bee/bees snowman/snowmen plane/planes plan/plans cape/capes cap/caps pine/pines pin/pins`) {
		singular, plural, _ := strings.Cut(pair, "/")
		terms := words.Terms(singular)
		if assert.Len(t, terms, 1, pair) {
			assert.Equal(t, terms, words.Terms(plural), pair)
			assert.Empty(t, seen[terms[0]], pair)
			seen[terms[0]] = pair
		}
	}
}
