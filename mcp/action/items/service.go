// Package items lets an action read and write the host's collections, within
// what its caller, its plugin and its channel allow.
//
//	shelf, err := call.Items().Update(ctx, "shelves", in.ID, items.Fields{"name": in.Name})
//
// The host implements [Store]: storage, row rules, history and transactions.
// A [Service] stands in front of it and decides on collections and fields, anew
// for each operation. Its refusals are [*mcp.Error] values, which a handler can
// return as they are.
package items

import (
	"context"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/internal/callers"
)

// Access says on whose behalf a [Service] works. The zero Access allows nothing.
type Access struct {
	Caller        mcp.Caller
	Read, Write   bool // what the plugin and the action may do, whoever calls
	PublishedOnly bool // only Published collections may be used, as in a call over MCP
}

// A Service is a [Store] behind one call's [Access].
type Service struct {
	store  Store
	access Access
}

// NewService returns the service for one call. Package action makes one for
// each handler; a host needs this only for work outside an action.
func NewService(store Store, access Access) *Service {
	access.Caller = callers.Clone(access.Caller)
	return &Service{store, access}
}

// List returns the matching items, each with its readable fields.
func (s *Service) List(ctx context.Context, collection string, q Query) ([]Item, error) {
	q.Filters = slices.Clone(q.Filters)
	for i, f := range q.Filters {
		q.Filters[i].Value = indirect(f.Value)
	}
	return s.read(ctx, Selection{Collection: collection, Query: q})
}

// Get returns the readable fields of one item, or a NOT_FOUND refusal.
func (s *Service) Get(ctx context.Context, collection, key string) (Item, error) {
	found, err := s.read(ctx, Selection{Collection: collection, Key: &key})
	if err != nil {
		return Item{}, err
	}
	if len(found) == 0 {
		return Item{}, &mcp.Error{Code: mcp.CodeNotFound}
	}
	return found[0], nil
}

// Create adds an item. It returns the item's readable fields, or nil if the
// caller or the plugin may not read it.
func (s *Service) Create(ctx context.Context, collection string, fields Fields) (*Item, error) {
	return s.writeOne(ctx, Write{Operation: Create, Collection: collection, Fields: fields})
}

// Update sets fields of an item, and returns what [Service.Create] does.
func (s *Service) Update(ctx context.Context, collection, key string, fields Fields) (*Item, error) {
	return s.writeOne(ctx, Write{Operation: Update, Collection: collection, Key: key, Fields: fields})
}

// Delete removes an item.
func (s *Service) Delete(ctx context.Context, collection, key string) error {
	_, err := s.writeOne(ctx, Write{Operation: Delete, Collection: collection, Key: key})
	return err
}

// Commit makes linked writes in one transaction, if each of them is allowed and
// the plugin may also read. It returns an item or nil for each write.
// To link new items, put their primary keys in their Fields.
func (s *Service) Commit(ctx context.Context, writes ...Write) ([]*Item, error) {
	if !s.access.Read {
		return nil, denied("This action may not read items, which a commit needs.")
	}
	return s.write(ctx, slices.Clone(writes))
}

func (s *Service) view(ctx context.Context) (v view, err error) {
	if v.Access = s.access; v.Caller.IsAnonymous() {
		return v, &mcp.Error{Code: mcp.CodeUnauthenticated}
	}
	if v.collections, err = s.store.Collections(ctx); err == nil && !v.Caller.Superuser {
		v.grants, err = s.store.Grants(ctx, callers.Clone(v.Caller))
	}
	return v, err
}

func (s *Service) read(ctx context.Context, selection Selection) ([]Item, error) {
	if !s.access.Read {
		return nil, denied("This action may not read items.")
	}
	v, err := s.view(ctx)
	if err != nil {
		return nil, err
	}
	if selection, err = v.allowRead(selection); err != nil {
		return nil, err
	}
	found, err := s.store.Select(ctx, callers.Clone(v.Caller), selection)
	if err != nil {
		return nil, err
	}
	visible := make([]Item, len(found))
	for i, item := range found {
		visible[i] = item.only(selection.Fields)
	}
	return visible, nil
}

func (s *Service) writeOne(ctx context.Context, w Write) (*Item, error) {
	written, err := s.write(ctx, []Write{w})
	if err != nil {
		return nil, err
	}
	return written[0], nil
}

func (s *Service) write(ctx context.Context, writes []Write) ([]*Item, error) {
	if !s.access.Write {
		return nil, denied("This action may not write items.")
	}
	v, err := s.view(ctx)
	if err != nil || len(writes) == 0 {
		return nil, err
	}
	for i := range writes {
		writes[i].Fields = writes[i].Fields.detach() // what is checked is what is written
		if err := v.allowWrite(writes[i]); err != nil {
			return nil, err
		}
	}
	stored, err := s.store.Commit(ctx, callers.Clone(v.Caller), writes)
	if err != nil {
		return nil, err
	}
	if len(stored) != len(writes) {
		return nil, fmt.Errorf("items: the store answered %d writes with %d items", len(writes), len(stored))
	}
	visible := make([]*Item, len(writes))
	for i, item := range stored {
		if fields := v.fields(Read, writes[i].Collection); item != nil && v.Read && fields != nil {
			visible[i] = new(Item{Key: item.Key, Fields: item.Fields}.only(fields))
		}
	}
	return visible, nil
}
