package mcptest

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

// TestActionStore forwards to [actiontest.TestStore].
func TestActionStore(ctx context.Context, store action.Store) error {
	return ownFindings(actiontest.TestStore(ctx, store))
}

// An ActionStore is an [action.MemoryStore] whose size has no limit by default.
type ActionStore struct {
	action.MemoryStore
	once sync.Once
}

// Insert implements [action.Store].
func (s *ActionStore) Insert(ctx context.Context, r action.Record, quota action.Quota, now time.Time) error {
	s.once.Do(func() { s.MaxBytes = cmp.Or(s.MaxBytes, math.MaxInt) })
	return s.MemoryStore.Insert(ctx, r, quota, now)
}

// An ActionChange is an [actiontest.Change].
type ActionChange actiontest.Change

// ActionItems is an [actiontest.Items].
type ActionItems actiontest.Items

// Collections implements [items.Store].
func (m *ActionItems) Collections(ctx context.Context) (items.Collections, error) {
	return (*actiontest.Items)(m).Collections(ctx)
}

// Grants implements [items.Store].
func (m *ActionItems) Grants(ctx context.Context, caller mcp.Caller) (items.Grants, error) {
	return (*actiontest.Items)(m).Grants(ctx, caller)
}

// Select implements [items.Store].
func (m *ActionItems) Select(ctx context.Context, caller mcp.Caller, s items.Selection) ([]items.Item, error) {
	return (*actiontest.Items)(m).Select(ctx, caller, s)
}

// Commit implements [items.Store].
func (m *ActionItems) Commit(ctx context.Context, caller mcp.Caller, writes []items.Write) ([]*items.Item, error) {
	return (*actiontest.Items)(m).Commit(ctx, caller, writes)
}

// History returns every write so far, oldest first.
func (m *ActionItems) History() []ActionChange {
	return convert((*actiontest.Items)(m).History(), func(c actiontest.Change) ActionChange { return ActionChange(c) })
}

// An ActionProvider is an [actiontest.Provider].
type ActionProvider actiontest.Provider

// Active implements [connection.Provider].
func (p *ActionProvider) Active(ctx context.Context, user string) (string, error) {
	return (*actiontest.Provider)(p).Active(ctx, user)
}

// ListFiles implements [connection.Provider].
func (p *ActionProvider) ListFiles(ctx context.Context, link connection.Link, q connection.FileQuery) (connection.FileList, error) {
	return (*actiontest.Provider)(p).ListFiles(ctx, link, q)
}

// ReadText implements [connection.Provider].
func (p *ActionProvider) ReadText(ctx context.Context, link connection.Link, fileID string) (string, error) {
	return (*actiontest.Provider)(p).ReadText(ctx, link, fileID)
}

// DescribeSheet implements [connection.Provider].
func (p *ActionProvider) DescribeSheet(ctx context.Context, link connection.Link, fileID string) (connection.Sheet, error) {
	return (*actiontest.Provider)(p).DescribeSheet(ctx, link, fileID)
}

// ReadCells implements [connection.Provider].
func (p *ActionProvider) ReadCells(ctx context.Context, link connection.Link, fileID, cells string) ([][]string, error) {
	return (*actiontest.Provider)(p).ReadCells(ctx, link, fileID, cells)
}

// Preview implements [connection.Provider].
func (p *ActionProvider) Preview(ctx context.Context, link connection.Link, w connection.Write) (connection.Preview, error) {
	return (*actiontest.Provider)(p).Preview(ctx, link, w)
}

// Send implements [connection.Provider].
func (p *ActionProvider) Send(ctx context.Context, link connection.Link, w connection.Write, fingerprint string) error {
	return (*actiontest.Provider)(p).Send(ctx, link, w, fingerprint)
}

// Sent returns every write that was sent, oldest first.
func (p *ActionProvider) Sent() []connection.Write { return (*actiontest.Provider)(p).Sent() }
