package actiontest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

// Select implements [items.Store]. Its own order is by key. Numbers compare as
// numbers and all else as text; nil sorts first; a search ignores case.
func (m *Items) Select(_ context.Context, caller mcp.Caller, s items.Selection) ([]items.Item, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	v := itemView{m, caller, m.Rows}
	var found []items.Item
	for _, key := range slices.Sorted(maps.Keys(m.Rows[s.Collection])) {
		if row := v.row(s.Collection, key); row != nil && (s.Key == nil || *s.Key == key) && v.matches(s, row) {
			found = append(found, items.Item{Key: key, Label: strings.Join(v.texts(s.Collection, row, s.LabelFrom), " "), Fields: row})
		}
	}
	slices.SortStableFunc(found, func(a, b items.Item) int {
		return compareValues(v.at(s.Collection, a.Fields, s.Sort), v.at(s.Collection, b.Fields, s.Sort))
	})
	if s.Descending {
		slices.Reverse(found)
	}
	if found = found[min(s.Offset, uint(len(found))):]; s.Limit > 0 {
		found = found[:min(s.Limit, uint(len(found)))]
	}
	return found, nil
}

func (v itemView) matches(s items.Selection, row items.Fields) bool {
	for _, f := range s.Filters {
		value := v.at(s.Collection, row, f.Path)
		order, ordered := compareValues(value, f.Value), value != nil && f.Value != nil
		holds := map[items.Comparison]bool{
			items.Equal: order == 0, items.NotEqual: order != 0,
			items.Less: ordered && order < 0, items.Greater: ordered && order > 0,
		}
		if !holds[f.Is] {
			return false
		}
	}
	return s.Search == "" || slices.ContainsFunc(v.texts(s.Collection, row, s.SearchIn), func(text string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(s.Search))
	})
}

// at returns the value at path, or nil if a step of it is missing or hidden.
func (v itemView) at(collection string, row items.Fields, path items.Path) any {
	field, rest, related := strings.Cut(string(path), ".")
	if !related || row[field] == nil {
		return row[field]
	}
	to := v.Model[collection].Relations[field].To
	return v.at(to, v.row(to, fmt.Sprint(row[field])), items.Path(rest))
}

func (v itemView) texts(collection string, row items.Fields, paths []items.Path) (texts []string) {
	for _, path := range paths {
		if value := v.at(collection, row, path); value != nil {
			texts = append(texts, fmt.Sprint(value))
		}
	}
	return texts
}

func compareValues(a, b any) int {
	number := reflect.TypeFor[float64]()
	switch x, y := reflect.ValueOf(a), reflect.ValueOf(b); {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return -1
	case b == nil:
		return 1
	case x.CanConvert(number) && y.CanConvert(number):
		return cmp.Compare(x.Convert(number).Float(), y.Convert(number).Float())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
