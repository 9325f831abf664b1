package items

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

// A view is the data model as one caller may use it for one operation.
type view struct {
	Access
	collections Collections
	grants      Grants
}

// denied words a refusal. It names nothing, since a name may be the client's
// text or one that the caller should not learn.
func denied(message string) error {
	return &mcp.Error{Code: mcp.CodePermissionDenied, Message: message}
}

// fields returns the fields on which op is granted, the primary key first, or
// nil if it is not granted at all.
func (v view) fields(op Operation, collection string) []string {
	c, exists := v.collections[collection]
	granted, ok := v.grants[collection][op]
	if !exists || v.PublishedOnly && !c.Published || !ok && !v.Caller.Superuser {
		return nil
	}
	all := v.Caller.Superuser || slices.Contains(granted, AllFields)
	fields := []string{c.PrimaryKey}
	for _, field := range c.Fields {
		if field != c.PrimaryKey && (all || slices.Contains(granted, field)) {
			fields = append(fields, field)
		}
	}
	return fields
}

// reaches reports whether every step of path may be read.
func (v view) reaches(collection string, path Path) bool {
	for field := range strings.SplitSeq(string(path), ".") {
		if !slices.Contains(v.fields(Read, collection), field) {
			return false
		}
		collection = v.collections[collection].Relations[field].To
	}
	return true
}

func (v view) reachable(collection string, paths []Path) []Path {
	return slices.DeleteFunc(slices.Clone(paths), func(p Path) bool { return !v.reaches(collection, p) })
}

// allowRead completes s with what the caller may see.
func (v view) allowRead(s Selection) (Selection, error) {
	if s.Fields = v.fields(Read, s.Collection); s.Fields == nil {
		return s, denied("The caller may not read this collection.")
	}
	hidden := func(f Filter) bool { return !v.reaches(s.Collection, f.Path) }
	if slices.ContainsFunc(s.Filters, hidden) || s.Sort != "" && !v.reaches(s.Collection, s.Sort) {
		return s, denied("The caller may not filter or sort by a field that it cannot read.")
	}
	c := v.collections[s.Collection]
	s.SearchIn, s.LabelFrom = v.reachable(s.Collection, c.Search), v.reachable(s.Collection, c.Label)
	return s, nil
}

func (v view) allowWrite(w Write) error {
	fields := v.fields(w.Operation, w.Collection)
	if fields == nil || !slices.Contains([]Operation{Create, Update, Delete}, w.Operation) {
		return denied("The caller may not make this change to this collection.")
	}
	for field, value := range w.Fields {
		relation, isRelation := v.collections[w.Collection].Relations[field]
		switch {
		case !slices.Contains(fields, field):
			return denied("The caller may not write one of these fields.")
		case isRelation && v.fields(Read, relation.To) == nil:
			return denied("The caller may not set a relation to a collection that it cannot read.")
		case isRelation && value != nil && !isStringOrNumber(reflect.ValueOf(value)):
			// A store might take an object for a write to the other collection.
			return denied("A relation can be set only to a key.")
		}
	}
	if w.Operation == Delete && v.PublishedOnly && slices.Contains(v.collections.BlockedDeletes(), w.Collection) {
		return denied("Deleting from this collection could change data that is not published to MCP.")
	}
	return nil
}

// detach returns a copy of f that holds no pointer to a handler's scalar.
func (f Fields) detach() Fields {
	own := maps.Clone(f)
	for field, value := range own {
		own[field] = indirect(value)
	}
	return own
}

// indirect returns nil for a nil pointer, what a pointer to a scalar points to,
// and any other value as it is.
func indirect(value any) any {
	switch v := reflect.ValueOf(value); {
	case v.Kind() != reflect.Pointer:
	case v.IsNil():
		return nil
	case v.Elem().Kind() == reflect.Bool || isStringOrNumber(v.Elem()):
		return v.Elem().Interface()
	}
	return value
}

func isStringOrNumber(v reflect.Value) bool {
	return v.Kind() == reflect.String || v.CanInt() || v.CanUint() || v.CanFloat()
}

// only returns item with just the given fields.
func (item Item) only(fields []string) Item {
	kept := make(Fields, len(fields))
	for _, field := range fields {
		if value, ok := item.Fields[field]; ok {
			kept[field] = value
		}
	}
	item.Fields = kept
	return item
}
