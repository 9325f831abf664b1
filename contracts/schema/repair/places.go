package repair

import (
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/internal/tree"
)

const wildcard = "*"

// A step leads from a value to one inside it.
type step struct {
	token  string
	public bool // the token is an index or comes from the schema, not from the caller
}

func pointer(steps []step) string {
	var path *tree.Path
	for _, s := range steps {
		if !s.public {
			s.token = wildcard
		}
		path = path.To(s.token)
	}
	return path.String()
}

// places is a set of JSON Pointers, each split into its tokens.
type places [][]string

func parsePlaces(pointers []string) (places, error) {
	var all places
	for _, text := range pointers {
		p := jsonx.Pointer(text)
		if !p.IsValid() {
			return nil, fmt.Errorf("%q is not a JSON Pointer", text)
		}
		all = append(all, slices.Collect(p.Tokens()))
	}
	return all, nil
}

// cover reports whether path is at or below one of the places.
func (all places) cover(path []step) bool {
	return slices.ContainsFunc(all, func(tokens []string) bool {
		return len(tokens) <= len(path) && slices.EqualFunc(tokens, path[:len(tokens)], func(token string, s step) bool {
			return token == wildcard || token == s.token
		})
	})
}
