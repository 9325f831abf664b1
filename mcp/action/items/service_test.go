package items_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/items"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func ExampleService_Update() {
	store := &mcptest.ActionItems{
		Model:   items.Collections{"shelves": {PrimaryKey: "id", Fields: []string{"name", "cost"}}},
		Rows:    map[string]map[string]items.Fields{"shelves": {"1": {"name": "Pine", "cost": 40}}},
		Granted: map[string]items.Grants{"ada": {"shelves": {items.Read: {"name"}, items.Update: {"name"}}}},
	}
	service := items.NewService(store, items.Access{Caller: mcp.Caller{Subject: "ada"}, Read: true, Write: true})

	shelf, _ := service.Update(context.Background(), "shelves", "1", items.Fields{"name": "Oak"})
	fmt.Println(shelf.Fields)
	_, err := service.Update(context.Background(), "shelves", "1", items.Fields{"cost": 0})
	fmt.Println(err)
	// Output:
	// map[id:1 name:Oak]
	// PERMISSION_DENIED: The caller may not write one of these fields.
}

var (
	ada  = mcp.Caller{Subject: "ada"}
	root = mcp.Caller{Subject: "root", Superuser: true}
	all  = []string{items.AllFields}
)

// newStore has published shelves, which stand in unpublished rooms.
func newStore(ada items.Grants) *mcptest.ActionItems {
	paths := []items.Path{"name", "room.name"}
	return &mcptest.ActionItems{
		Model: items.Collections{
			"rooms": {PrimaryKey: "id", Fields: []string{"name"}},
			"shelves": {
				PrimaryKey: "id", Fields: []string{"name", "cost", "room"}, Published: true,
				Relations: map[string]items.Relation{"room": {To: "rooms"}}, Search: paths, Label: paths,
			},
		},
		Rows: map[string]map[string]items.Fields{
			"rooms":   {"r": {"name": "Vault"}},
			"shelves": {"1": {"name": "Oak", "cost": 100, "room": "r"}, "2": {"name": "Pine", "cost": 20}},
		},
		Granted: map[string]items.Grants{"ada": ada},
	}
}

func overHTTP(store items.Store, caller mcp.Caller) *items.Service {
	return items.NewService(store, items.Access{Caller: caller, Read: true, Write: true})
}

func overMCP(store items.Store, caller mcp.Caller) *items.Service {
	return items.NewService(store, items.Access{Caller: caller, Read: true, Write: true, PublishedOnly: true})
}

// code takes the results of any operation.
func code[T any](_ T, err error) mcp.Code {
	if err == nil {
		return ""
	}
	return mcp.Refusal(err).Code
}

const allowed, denied = mcp.Code(""), mcp.CodePermissionDenied

func TestEachOperationNeedsItsGrantAndApproval(t *testing.T) {
	ctx := t.Context()
	for op, try := range map[items.Operation]func(*items.Service) mcp.Code{
		items.Read:   func(s *items.Service) mcp.Code { return code(s.Get(ctx, "shelves", "1")) },
		items.Create: func(s *items.Service) mcp.Code { return code(s.Create(ctx, "shelves", items.Fields{"id": "3"})) },
		items.Update: func(s *items.Service) mcp.Code { return code(s.Update(ctx, "shelves", "1", nil)) },
		items.Delete: func(s *items.Service) mcp.Code { return code(0, s.Delete(ctx, "shelves", "1")) },
	} {
		others := items.Grant{items.Read: all, items.Create: all, items.Update: all, items.Delete: all}
		delete(others, op)
		assert.Equal(t, denied, try(overHTTP(newStore(items.Grants{"shelves": others, "rooms": {op: all}}), ada)), op)
		assert.Equal(t, allowed, try(overHTTP(newStore(items.Grants{"shelves": {op: nil}}), ada)), op)
		assert.Equal(t, allowed, try(overHTTP(newStore(nil), root)), op)
		assert.Equal(t, denied, try(items.NewService(newStore(nil), items.Access{Caller: root, Read: op != items.Read, Write: op == items.Read})), op)
		assert.Equal(t, mcp.CodeUnauthenticated, try(overHTTP(newStore(nil), mcp.Caller{Superuser: true})), op)
	}
}

func TestFields(t *testing.T) {
	ctx, store := t.Context(), newStore(items.Grants{"shelves": {items.Update: {"name"}}})
	s := overHTTP(store, ada)
	item, err := s.Update(ctx, "shelves", "1", items.Fields{"name": "Ash"})
	require.NoError(t, err)
	assert.Nil(t, item, "the caller may not read")
	assert.Equal(t, denied, code(s.Update(ctx, "shelves", "1", items.Fields{"name": "Elm", "cost": 1})))

	store.Granted["ada"]["shelves"][items.Read] = []string{"name"}
	got, err := s.Get(ctx, "shelves", "1")
	require.NoError(t, err)
	assert.Equal(t, items.Item{Key: "1", Label: "Ash", Fields: items.Fields{"id": "1", "name": "Ash"}}, got)
	assert.Equal(t, mcp.CodeNotFound, code(s.Get(ctx, "shelves", "")))

	item, err = items.NewService(store, items.Access{Caller: root, Write: true}).Update(ctx, "shelves", "1", nil)
	require.NoError(t, err)
	assert.Nil(t, item, "the plugin may not read")

	// Only declared names reach the store, even from a superuser.
	s = overHTTP(store, root)
	assert.Equal(t, denied, code(s.Create(ctx, "shelves", items.Fields{"name; --": 1})))
	assert.Equal(t, denied, code(s.List(ctx, "shelves; --", items.Query{})))
	assert.Equal(t, denied, code(s.List(ctx, "shelves", items.Query{Sort: "name.name"})))
	assert.Equal(t, denied, code(s.Update(ctx, "shelves", "1", items.Fields{"room": items.Fields{"name": "New"}})))
}

func TestCommit(t *testing.T) {
	ctx, store := t.Context(), newStore(items.Grants{"rooms": {items.Create: all, items.Read: all}, "shelves": {items.Update: {"room"}}})
	s := overHTTP(store, ada)
	room := items.Write{Operation: items.Create, Collection: "rooms", Fields: items.Fields{"id": "attic"}}
	move := items.Write{Operation: items.Update, Collection: "shelves", Key: "2", Fields: items.Fields{"room": "attic"}}

	assert.Equal(t, denied, code(s.Commit(ctx, room, items.Write{Operation: items.Delete, Collection: "shelves", Key: "1"})))
	assert.Equal(t, denied, code(s.Commit(ctx, items.Write{Operation: items.Read, Collection: "rooms", Key: "r"})))
	assert.Equal(t, mcp.CodeNotFound, code(s.Commit(ctx, room, items.Write{Operation: items.Update, Collection: "shelves", Key: "9"})))
	assert.Equal(t, denied, code(items.NewService(store, items.Access{Caller: root, Write: true}).Commit(ctx, room)))
	assert.Equal(t, denied, code(items.NewService(store, items.Access{Caller: root, Read: true}).Commit(ctx, room)))
	require.Empty(t, store.History())
	require.Len(t, store.Rows["rooms"], 1)

	written, err := s.Commit(ctx, room, move)
	require.NoError(t, err)
	assert.Equal(t, []*items.Item{{Key: "attic", Fields: items.Fields{"id": "attic"}}, nil}, written)
	room.Key = "attic"
	assert.Equal(t, []mcptest.ActionChange{{By: "ada", Write: room}, {By: "ada", Write: move}}, store.History())
	assert.Equal(t, mcp.CodeConflict, code(s.Commit(ctx, room)))
}

func labels(t *testing.T, s *items.Service, q items.Query) (labels []string) {
	found, err := s.List(t.Context(), "shelves", q)
	require.NoError(t, err)
	for _, item := range found {
		labels = append(labels, item.Label)
	}
	return labels
}

func where(path items.Path, is items.Comparison, value any) items.Query {
	return items.Query{Filters: []items.Filter{{Path: path, Is: is, Value: value}}}
}

func TestQueriesGrantNothing(t *testing.T) {
	store := newStore(items.Grants{"shelves": {items.Read: {"name", "room"}, items.Update: all}})
	s := overHTTP(store, root)
	assert.Equal(t, []string{"Pine"}, labels(t, s, where("cost", items.Less, 99.5)))
	assert.Equal(t, []string{"Pine", "Oak Vault"}, labels(t, s, items.Query{Sort: "cost"}))
	assert.Equal(t, []string{"Pine"}, labels(t, s, items.Query{Sort: "cost", Descending: true, Offset: 1, Limit: 5}))

	s = overHTTP(store, ada)
	for _, q := range []items.Query{where("cost", items.Greater, 50), {Sort: "cost"}, where("room.name", items.Equal, "Vault"), where("", items.Equal, 1)} {
		assert.Equal(t, denied, code(s.List(t.Context(), "shelves", q)))
	}
	store.RowRule = func(_ mcp.Caller, _ string, row items.Fields) bool { return row["name"] != "Oak" }
	assert.Equal(t, []string{"Pine"}, labels(t, s, items.Query{}))
	assert.Empty(t, labels(t, s, where("name", items.Equal, "Oak")))
	assert.Equal(t, mcp.CodeNotFound, code(s.Update(t.Context(), "shelves", "1", nil)))
}

func TestNullInFilters(t *testing.T) {
	store := newStore(nil)
	store.Rows["shelves"]["3"] = items.Fields{"name": "Ash", "cost": nil}
	s := overHTTP(store, root)
	assert.Equal(t, []string{"Oak Vault"}, labels(t, s, where("cost", items.Greater, 50)))
	assert.Equal(t, []string{"Oak Vault"}, labels(t, s, where("room.name", items.Less, "Z")))
	assert.Equal(t, []string{"Ash"}, labels(t, s, where("cost", items.Equal, nil)))
	assert.Equal(t, []string{"Oak Vault", "Pine"}, labels(t, s, where("cost", items.NotEqual, nil)))
	assert.Empty(t, labels(t, s, where("cost", items.Equal, "<nil>")))
	assert.Empty(t, labels(t, s, where("cost", items.Greater, nil)))
	assert.Equal(t, []string{"Ash", "Pine", "Oak Vault"}, labels(t, s, items.Query{Sort: "cost"}))
}

func TestPublication(t *testing.T) {
	ctx, store := t.Context(), newStore(items.Grants{"rooms": {items.Read: all, items.Update: all}, "shelves": {items.Read: all, items.Update: all}})
	for _, caller := range []mcp.Caller{ada, root} {
		for s, want := range map[*items.Service]mcp.Code{overHTTP(store, caller): allowed, overMCP(store, caller): denied} {
			assert.Equal(t, want, code(s.Get(ctx, "rooms", "r")))
			assert.Equal(t, want, code(s.Update(ctx, "rooms", "r", nil)))
			assert.Equal(t, want, code(s.List(ctx, "shelves", where("room.name", items.NotEqual, ""))))
			assert.Equal(t, want, code(s.Update(ctx, "shelves", "1", items.Fields{"room": "r"})))
		}
		assert.Equal(t, []string{"Oak Vault"}, labels(t, overHTTP(store, caller), items.Query{Search: "vault"}))
		assert.Empty(t, labels(t, overMCP(store, caller), items.Query{Search: "vault"}))
		assert.Equal(t, []string{"Oak"}, labels(t, overMCP(store, caller), items.Query{Search: "oak"}))
	}

	s := overMCP(store, root)
	assert.Equal(t, allowed, code(s.Get(ctx, "shelves", "1")))
	store.Model["shelves"] = items.Collection{PrimaryKey: "id"}
	assert.Equal(t, denied, code(s.Get(ctx, "shelves", "1")), "publication is read at each operation")
}

func refers(published bool, to string, onDelete items.OnDelete) items.Collection {
	return items.Collection{PrimaryKey: "id", Published: published, Relations: map[string]items.Relation{"f": {To: to, OnDelete: onDelete}}}
}

func TestBlockedDeletes(t *testing.T) {
	for _, c := range []struct {
		rooms, shelves, props items.OnDelete // rooms→shelves, shelves→rooms, unpublished props→shelves
		want                  []string
	}{
		{"", items.Cascade, items.SetNull, []string{"rooms", "shelves"}},
		{"", items.SetNull, items.Cascade, []string{"shelves"}},
		{"", items.SetDefault, items.SetDefault, []string{"shelves"}},
		{items.Cascade, items.Cascade, items.Restrict, nil},
		{items.Cascade, items.Cascade, items.Cascade, []string{"rooms", "shelves"}},
		{"", "CASCADE", "SET NULL", []string{"rooms", "shelves"}},
	} {
		model := items.Collections{"rooms": refers(true, "shelves", c.rooms), "shelves": refers(true, "rooms", c.shelves), "props": refers(false, "shelves", c.props)}
		assert.Equal(t, c.want, model.BlockedDeletes(), c)

		// No prop refers to this room: only the model counts.
		remove := func(open func(items.Store, mcp.Caller) *items.Service) mcp.Code {
			store := &mcptest.ActionItems{Model: model, Rows: map[string]map[string]items.Fields{"rooms": {"r": nil}}}
			return code(0, open(store, root).Delete(t.Context(), "rooms", "r"))
		}
		assert.Equal(t, allowed, remove(overHTTP))
		assert.Equal(t, len(c.want) == 2, remove(overMCP) == denied, c)
	}
}

type faultyStore struct{ items.Store }

func (faultyStore) Grants(context.Context, mcp.Caller) (items.Grants, error) {
	return items.Grants{"shelves": {items.Read: all}}, errors.New("down")
}

func (faultyStore) Commit(context.Context, mcp.Caller, []items.Write) ([]*items.Item, error) {
	return nil, nil
}

func TestFaultyStoreFailsClosed(t *testing.T) {
	store := faultyStore{newStore(nil)}
	assert.Equal(t, mcp.CodeUnavailable, code(overHTTP(store, ada).Get(t.Context(), "shelves", "1")))
	assert.Equal(t, mcp.CodeUnavailable, code(overHTTP(store, root).Create(t.Context(), "shelves", nil)))
}

func TestStoreGetsValuesNotTheHandlersPointers(t *testing.T) {
	store := newStore(nil)
	s, name, room := overHTTP(store, root), "Ash", "r"
	fields := items.Fields{"name": &name, "room": &room, "cost": (*int)(nil)}
	require.Equal(t, allowed, code(s.Update(t.Context(), "shelves", "2", fields)))
	assert.Equal(t, []string{"Ash Vault"}, labels(t, s, where("name", items.Equal, &name)))
	assert.Same(t, &name, fields["name"])

	name, room, fields["cost"] = "changed", "changed", 1
	assert.Equal(t, items.Fields{"id": "2", "name": "Ash", "room": "r", "cost": nil}, store.Rows["shelves"]["2"])
	assert.Equal(t, denied, code(s.Update(t.Context(), "shelves", "2", items.Fields{"room": &fields})))
}
