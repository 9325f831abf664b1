package items

import (
	"context"

	"github.com/assetmcp/assetmcp/mcp"
)

// A Store is the host's storage. It applies the host's row rules to every read
// and write; a [Service] has already decided on collections and fields. Every
// name that reaches it is one that Collections returned, while keys and values
// are the client's text.
//
// A store refuses with an [*mcp.Error], such as NOT_FOUND for a missing or hidden
// item, which promises that nothing changed. It must be safe for concurrent use.
//
// This interface will never gain a method. It grows only by optional interfaces.
type Store interface {
	// Collections and Grants are asked before each operation, so that a change
	// takes effect at once. Their results are only read.
	Collections(ctx context.Context) (Collections, error)
	Grants(ctx context.Context, caller mcp.Caller) (Grants, error)

	// Select returns the items that match.
	Select(ctx context.Context, caller mcp.Caller, s Selection) ([]Item, error)

	// Commit applies all of the writes or none, in one transaction with their
	// history entries in the caller's name, and only while ctx lasts. For each
	// write it returns the item as stored, or nil if it is gone or a row rule
	// hides it from the caller.
	Commit(ctx context.Context, caller mcp.Caller, writes []Write) ([]*Item, error)
}

// An Item is one row of a collection.
type Item struct {
	Key    string // the value of its primary key
	Label  string // for people; set by reads only
	Fields Fields // the primary key among them
}

// Fields holds values by field name. As with the arguments of database/sql, their
// types are the store's, since its data model is known only at run time.
//
// A nullable input can be passed as it is, here and in a [Filter]: the store gets
// nil for a nil pointer, and the value for a pointer to a string, number or bool.
// Lists and other compound values are not copied, so a store that keeps one, or
// returns one that it keeps, must copy it.
type Fields map[string]any

// A Query narrows and orders a list. The zero Query lists every item.
type Query struct {
	Filters    []Filter // all must hold
	Search     string   // text to find in the collection's search paths
	Sort       Path     // empty means the store's order
	Descending bool
	Offset     uint // how many matching items to skip
	Limit      uint // zero means the store's limit
}

// A Filter compares the value at a path with a given one. Nil equals only nil,
// and is neither less nor greater than anything.
type Filter struct {
	Path  Path
	Is    Comparison // the value at Path is on the left
	Value any        // of one of the store's types, as in Fields
}

// A Comparison is how a [Filter] compares.
type Comparison uint8

// The comparisons.
const (
	Equal Comparison = iota
	NotEqual
	Less
	Greater
)

// A Selection is a read that a [Service] has allowed, as the [Store] gets it.
type Selection struct {
	Collection string
	Key        *string // if set, only the item with this key
	Query

	Fields    []string // to return; any others are dropped
	SearchIn  []Path   // where Search may look; if there are none, it finds nothing
	LabelFrom []Path   // what a label may be made of
}

// A Write creates, updates or deletes one item.
type Write struct {
	Operation  Operation
	Collection string
	Key        string // of the item to update or delete
	Fields     Fields // to set; a relation takes the other item's key, or nil
}
