package schema_test

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// The type parameter makes new types, so that each can be the first one planned.
type (
	expr[T any] struct {
		schema.Union `discriminator:"op"`
		Sum          *sum[T]
		Leaf         *ball2
	}
	sum[T any] struct {
		Op    string    `json:"op" const:"sum"`
		Terms []expr[T] `json:"terms" maxItems:"2"`
	}
	ball2 struct {
		Op string `json:"op" const:"one"`
	}

	forest[T any] []branch[T]
	branch[T any] struct {
		Kids forest[T] `json:"kids" default:"[]" maxItems:"2"`
		Twin *struct {
			branch[T]
		} `json:"twin,omitzero" maxProperties:"2"`
		ID int `json:"id"`
	}

	nest []nest

	filter struct {
		schema.Union
		And *struct {
			And []filter `json:"and"`
		}
		Or *struct {
			Or []filter `json:"or"`
		}
		Word *string
	}
)

func (forest[T]) Constraint() schema.Constraint { return schema.List{UniqueBy: "id"} }
func (branch[T]) Conditions() []schema.Condition {
	return []schema.Condition{schema.AtLeast("/id", 0), schema.Not(schema.Is("/twin/id", 7))}
}

// agrees checks the verdicts of the parser and of both documents.
func agrees[T any](t *testing.T, good string, bad ...string) {
	t.Helper()
	for _, input := range append(bad, good) {
		_, err := schema.Parse[T]([]byte(input))
		assert.Equal(t, input == good, err == nil, "%s: %v", input, err)
		assert.Equal(t, input == good, conformance.Validator(schema.For[T])(t, []byte(input)) == nil, input)
		assert.Equal(t, input == good, conformance.Validator(schema.ForShared[T])(t, []byte(input)) == nil, input)
	}
}

func TestRecursiveTypes(t *testing.T) {
	const terms, wrongTerm = `{"op":"sum","terms":[{"op":"one"},{"op":"sum","terms":[]}]}`, `{"op":"sum","terms":[{"op":"sum","terms":[{}]}]}`
	agrees[expr[int]](t, terms, wrongTerm)
	agrees[sum[bool]](t, terms, wrongTerm)

	const tree = `{"id":1,"kids":[{"id":1,"twin":{"id":2}}]}`
	wrongTrees := []string{`{"id":1,"kids":[{"id":1,"twin":{"id":-1}}]}`, `{"id":1,"kids":[{"id":1,"twin":{"id":7}}]}`, `{"id":1,"kids":[{"id":1},{"id":2},{"id":3}]}`}
	agrees[branch[int]](t, tree, wrongTrees...)
	agrees[forest[bool]](t, "["+tree+"]", "["+wrongTrees[0]+"]", "["+wrongTrees[2]+"]")
	_, err := schema.Parse[forest[bool]]([]byte(`[{"id":1,"kids":[{"id":1},{"id":1}],"other":1}]`))
	require.Equal(t, []string{"/0/kids/1/id uniqueItems", "/0/other additionalProperties"}, conformance.Faults(t, err))

	agrees[nest](t, `[[],[[]]]`, `[[1]]`)
	agrees[filter](t, `{"or":["a",{"and":["b"]}]}`, `{"or":[{"and":[1]}]}`)
}

func TestRecursiveRootKeepsItsType(t *testing.T) {
	doc := schema.For[task]()
	require.Equal(t, "object", doc.Type)
	require.Equal(t, []string{"task"}, slices.Collect(maps.Keys(doc.Defs)))
}

func TestRecursionStopsAtMaxDepth(t *testing.T) {
	nested := func(open, leaf, end string, depth int) []byte {
		return []byte(strings.Repeat(open, depth) + leaf + strings.Repeat(end, depth))
	}
	deepest, err := schema.Parse[task](nested(`{"parent":`, "{}", "}", schema.MaxDepth-1))
	require.NoError(t, err)
	_, err = schema.Normalize(deepest)
	require.NoError(t, err)
	_, err = schema.Marshal(deepest)
	require.NoError(t, err)
	_, err = schema.Normalize(task{Parent: &deepest})
	require.ErrorContains(t, err, "(depth)")

	for _, depth := range []int{schema.MaxDepth, 100_000} {
		_, err = schema.Parse[task](nested(`{"parent":`, "{}", "}", depth))
		require.ErrorContains(t, err, "(depth)")
		_, err = schema.Parse[nest](nested("[", "[]", "]", depth))
		require.ErrorContains(t, err, "(depth)")
		_, err = schema.Parse[any](nested(`{"a":`, "{}", "}", depth))
		require.ErrorContains(t, err, "(depth)")
	}

	_, err = schema.Parse[filter](nested(`{"or":[`, "1", "]}", schema.MaxDepth/2))
	require.Less(t, len(err.Error()), 5000)
}

func TestConcurrentPlansAgree(t *testing.T) {
	type both struct{ A, B sum[string] }
	var wg sync.WaitGroup
	for _, compile := range []func() error{schema.Compile[expr[string]], schema.Compile[sum[string]], schema.Compile[both]} {
		wg.Go(func() { assert.NoError(t, compile()) })
	}
	wg.Wait()
	require.Equal(t, []string{"sum"}, slices.Collect(maps.Keys(schema.ForShared[both]().Defs)))
}

type (
	endless struct {
		Next *endless `default:"{}"`
	}
	ownAlternative struct {
		schema.Union
		Same *ownAlternative
	}
	doubling struct {
		schema.Union
		A *struct{ Inner, A doubling }
		B *struct{ Inner, B doubling }
	}
)

func TestCompileRefusesEndlessWork(t *testing.T) {
	assert.ErrorContains(t, schema.Compile[endless](), "holds itself without end")
	assert.ErrorContains(t, schema.Compile[ownAlternative](), "leads back")
	assert.ErrorContains(t, schema.Compile[doubling](), "give it a discriminator")
}
