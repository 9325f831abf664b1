package actiontest

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

// Items is an [items.Store] in memory. Its fields must not change during a call;
// between calls a test may change them, to revoke a grant for instance.
//
// It keeps the values that it is given without copying them, and neither checks
// that a relation's target exists nor follows a delete to other items.
type Items struct {
	Model   items.Collections                  // the data model
	Granted map[string]items.Grants            // by the caller's subject
	Rows    map[string]map[string]items.Fields // by collection and key; primary keys may be left out

	// RowRule, if set, says which items a caller can see and change.
	RowRule func(caller mcp.Caller, collection string, row items.Fields) bool

	mu      sync.Mutex
	history []Change
}

// A Change is an entry in the history of [Items].
type Change struct {
	By string // the caller's subject
	items.Write
}

// History returns every write so far, oldest first.
func (m *Items) History() []Change {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.history)
}

// Collections implements [items.Store].
func (m *Items) Collections(context.Context) (items.Collections, error) { return m.Model, nil }

// Grants implements [items.Store].
func (m *Items) Grants(_ context.Context, caller mcp.Caller) (items.Grants, error) {
	return m.Granted[caller.Subject], nil
}

// Commit implements [items.Store].
func (m *Items) Commit(ctx context.Context, caller mcp.Caller, writes []items.Write) ([]*items.Item, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tx := itemView{m, caller, map[string]map[string]items.Fields{}}
	for name := range m.Model {
		tx.rows[name] = map[string]items.Fields{}
		maps.Copy(tx.rows[name], m.Rows[name])
	}
	stored, history := make([]*items.Item, len(writes)), m.history
	for i, w := range writes {
		key, err := tx.apply(w)
		if err != nil {
			return nil, err
		}
		if row := tx.row(w.Collection, key); row != nil {
			stored[i] = &items.Item{Key: key, Fields: row}
		}
		w.Key = key
		history = append(history, Change{caller.Subject, w})
	}
	m.Rows, m.history = tx.rows, history
	return stored, nil
}

// An itemView is a set of rows as one caller sees it.
type itemView struct {
	*Items
	caller mcp.Caller
	rows   map[string]map[string]items.Fields
}

// row returns a copy of the item, or nil if it is missing or hidden.
func (v itemView) row(collection, key string) items.Fields {
	fields, ok := v.rows[collection][key]
	row := items.Fields{v.Model[collection].PrimaryKey: key}
	maps.Copy(row, fields)
	if !ok || v.RowRule != nil && !v.RowRule(v.caller, collection, row) {
		return nil
	}
	return row
}

// apply makes w, and returns the key that its item then has.
func (v itemView) apply(w items.Write) (key string, err error) {
	rows, row := v.rows[w.Collection], items.Fields{}
	if key = rand.Text(); w.Operation != items.Create {
		if key, row = w.Key, v.row(w.Collection, w.Key); row == nil {
			return "", &mcp.Error{Code: mcp.CodeNotFound}
		}
		delete(rows, key)
	}
	if w.Operation == items.Delete {
		return key, nil
	}
	if given := w.Fields[v.Model[w.Collection].PrimaryKey]; given != nil {
		key = fmt.Sprint(given)
	}
	if _, taken := rows[key]; taken {
		return "", &mcp.Error{Code: mcp.CodeConflict}
	}
	maps.Copy(row, w.Fields)
	rows[key] = row
	return key, nil
}
