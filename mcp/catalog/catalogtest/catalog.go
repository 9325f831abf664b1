package catalogtest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// Tools returns the nine catalogue tools over a new [Sample].
// Nil settings mean the defaults. [Caller] may use them all.
func Tools(settings *catalog.Settings) mcp.Family {
	c := NewCatalog(Sample())
	opts := c.Options()
	opts.Settings = settings
	return catalog.Tools(c, opts)
}

// Caller returns a superuser who has every capability of the catalogue tools.
func Caller(subject string) mcp.Caller {
	return mcp.Caller{
		Subject: subject, Kind: mcp.CallerUser, TokenID: "token-of-" + subject,
		Capabilities: catalog.Capabilities(), Superuser: true,
	}
}

// A Catalog is a catalogue in memory. It is a [catalog.Backend], and the
// [catalog.Remotes] and [catalog.AuditSink] for it. A subject that is not among
// its users becomes a new user with no team.
//
// Every read scans all records, and the audit log only grows. It is safe for
// concurrent use.
type Catalog struct {
	mu   sync.Mutex // guards the users and the events, which alone change
	data Data

	assets map[catalog.UUID]Asset // a local asset outranks a cached namesake
}

// NewCatalog returns a catalogue of data, whose records must not be changed afterwards.
func NewCatalog(data Data) *Catalog {
	data.Users, data.Events = slices.Clone(data.Users), slices.Clone(data.Events)
	assets := map[catalog.UUID]Asset{}
	for _, a := range data.Assets {
		if _, taken := assets[a.ID]; !taken || a.Origin == nil {
			assets[a.ID] = a
		}
	}
	return &Catalog{data: data, assets: assets}
}

// Options returns options that use c and a new [Inference], on [Host].
func (c *Catalog) Options() catalog.Options {
	return catalog.Options{Audit: c, Remotes: c, Inference: new(Inference), Host: Host}
}

// Record implements [catalog.AuditSink].
func (c *Catalog) Record(_ context.Context, e catalog.Event) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.data.Events = append(c.data.Events, e)
	return nil
}

// Events returns the audit log in the order written.
func (c *Catalog) Events() []catalog.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.data.Events)
}

// User implements [catalog.Backend].
func (c *Catalog) User(_ context.Context, caller mcp.Caller) (catalog.User, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	guest := catalog.User{Ref: 1000} // clear of the owners in hand-written data
	for _, u := range c.data.Users {
		if u.Name == caller.Subject {
			return u.User, nil
		}
		guest.Ref = max(guest.Ref, u.Ref+1)
	}
	c.data.Users = append(c.data.Users, User{caller.Subject, guest})
	return guest, nil
}

func (c *Catalog) username(ref catalog.Ref) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.data.Users, func(u User) bool { return u.Ref == ref }); i >= 0 {
		return c.data.Users[i].Name
	}
	return ""
}

func (a Access) overrides(v catalog.Viewer) bool {
	return v.Caller.Superuser || slices.Contains(a.SharedWith, v.Ref)
}

func (a Access) hides(v catalog.Viewer, owner catalog.Ref, origin *catalog.Origin) bool {
	owns := v.Ref == owner && origin == nil
	return a.Deleted || a.Private && !owns && !a.overrides(v)
}

func (c *Catalog) row(v catalog.Viewer, a Asset) catalog.AssetRow {
	row := catalog.AssetRow{Asset: a.Asset, Guarded: a.Guarded, Hidden: a.hides(v, a.OwnerUserRef, a.Origin), Override: a.overrides(v)}
	if a.Origin == nil {
		row.OwnerUsername = c.username(a.OwnerUserRef)
		row.OwnerDisplayName = catalog.Text(row.OwnerUsername)
	}
	return row
}

// Assets implements [catalog.Backend].
func (c *Catalog) Assets(_ context.Context, v catalog.Viewer, ids []catalog.UUID) ([]catalog.AssetRow, error) {
	var rows []catalog.AssetRow
	for _, id := range ids {
		if a, ok := c.assets[id]; ok {
			if row := c.row(v, a); v.Clearance(row) != catalog.AssetHidden {
				rows = append(rows, row)
			}
		}
	}
	return rows, nil
}

// Visible implements [catalog.Backend].
func (c *Catalog) Visible(_ context.Context, v catalog.Viewer, kind catalog.RecordKind, ids []catalog.UUID) ([]catalog.UUID, error) {
	visible := map[catalog.UUID]bool{}
	switch kind {
	case catalog.KindAsset:
		for _, a := range c.assets {
			visible[a.ID] = v.Clearance(c.row(v, a)) != catalog.AssetHidden
		}
	case catalog.KindCollection:
		for _, k := range c.data.Collections {
			visible[k.ID] = !k.hides(v, k.OwnerUserRef, k.Origin)
		}
	case catalog.KindPost:
		for _, p := range c.data.Posts {
			visible[p.ID] = p.visibleTo(v)
		}
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id catalog.UUID) bool { return !visible[id] }), nil
}

func (p Post) visibleTo(v catalog.Viewer) bool {
	return !p.hides(v, p.AuthorUserRef, p.Origin) && p.State != catalog.StateDeleted
}

// RemoteAsset implements [catalog.Remotes]. An asset's host is that of its
// origin's InstanceURL.
func (c *Catalog) RemoteAsset(_ context.Context, v catalog.Viewer, ref catalog.Reference) (catalog.AssetRow, error) {
	for _, a := range c.data.Assets {
		if a.ID == ref.ID && a.Origin != nil && a.Origin.InstanceURL == "https://"+ref.Host &&
			(ref.Username == "" || strings.HasSuffix(string(a.Origin.ActorURI), "/"+ref.Username)) {
			return c.row(v, a), nil
		}
	}
	return catalog.AssetRow{}, catalog.ErrNotFound
}

// Collection implements [catalog.Backend].
func (c *Catalog) Collection(ctx context.Context, v catalog.Viewer, in catalog.GetCollectionInput) (catalog.CollectionDetail, error) {
	i := slices.IndexFunc(c.data.Collections, func(k Collection) bool { return k.ID == in.ID && !k.hides(v, k.OwnerUserRef, k.Origin) })
	if i < 0 {
		return catalog.CollectionDetail{}, catalog.ErrNotFound
	}
	k := c.data.Collections[i]
	detail := catalog.CollectionDetail{
		CollectionRow: catalog.CollectionRow{Collection: k.Collection}, Fields: k.Fields, Guarded: k.Guarded, Relationships: k.Relationships,
	}
	members, err := c.Assets(ctx, v, k.Members)
	if err == nil {
		detail.Members, err = pageOf(members, in.Paging, assetKey)
	}
	return detail, err
}
