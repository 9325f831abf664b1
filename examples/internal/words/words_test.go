package words_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func TestRanking(t *testing.T) {
	titles := []string{"chair", "OakChair02", "stairs_wood", "barrel_small", "barrel_large", "barrel small stack", "Café table", "table lamp", "shelf", "box", "stool"}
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
		{request{Query: "chair"}, "not a chair but a stool", []string{"stool"}},
	} {
		wish := words.Parse(workflow.Query{Request: c.request, Answers: []model.Answer{{Answer: c.answer}}})
		score := func(title string) contracts.Score { return wish.Score(words.NewLabel(title)) }
		got := slices.DeleteFunc(slices.Clone(titles), func(title string) bool { return score(title) < contracts.LowAssuranceScore })
		slices.SortStableFunc(got, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
		assert.Equal(t, c.want, append([]string(nil), got...), "%s / %s", c.request.Query, c.answer)
	}
}
