package mcptest

import (
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// CatalogSample forwards to [catalogtest.Sample].
func CatalogSample() CatalogData { return ownData(catalogtest.Sample()) }

// CatalogData has the fields of [catalogtest.Data].
type CatalogData struct {
	Users       []CatalogUser
	Assets      []CatalogAsset
	Collections []CatalogCollection
	Posts       []CatalogPost
	Events      []catalog.Event
	Words       map[string][]float64
}

// A CatalogUser is a [catalogtest.User].
type CatalogUser catalogtest.User

// A CatalogAccess is a [catalogtest.Access].
type CatalogAccess catalogtest.Access

// A CatalogAsset has the fields of a [catalogtest.Asset].
type CatalogAsset struct {
	catalog.Asset
	CatalogAccess
	Guarded   []catalog.GuardedField
	Embedding []float64
}

// A CatalogCollection has the fields of a [catalogtest.Collection].
type CatalogCollection struct {
	catalog.Collection
	CatalogAccess
	Fields        []catalog.Field
	Guarded       []catalog.GuardedField
	Members       []catalog.UUID
	Relationships []catalog.Relationship
}

// A CatalogPost has the fields of a [catalogtest.Post].
type CatalogPost struct {
	catalog.Post
	CatalogAccess
}

func ownData(d catalogtest.Data) CatalogData {
	return CatalogData{
		Users: convert(d.Users, func(u catalogtest.User) CatalogUser { return CatalogUser(u) }),
		Assets: convert(d.Assets, func(a catalogtest.Asset) CatalogAsset {
			return CatalogAsset{a.Asset, CatalogAccess(a.Access), a.Guarded, a.Embedding}
		}),
		Collections: convert(d.Collections, func(k catalogtest.Collection) CatalogCollection {
			return CatalogCollection{k.Collection, CatalogAccess(k.Access), k.Fields, k.Guarded, k.Members, k.Relationships}
		}),
		Posts:  convert(d.Posts, func(p catalogtest.Post) CatalogPost { return CatalogPost{p.Post, CatalogAccess(p.Access)} }),
		Events: d.Events, Words: d.Words,
	}
}

func (d CatalogData) forwarded() catalogtest.Data {
	return catalogtest.Data{
		Users: convert(d.Users, func(u CatalogUser) catalogtest.User { return catalogtest.User(u) }),
		Assets: convert(d.Assets, func(a CatalogAsset) catalogtest.Asset {
			return catalogtest.Asset{Asset: a.Asset, Access: catalogtest.Access(a.CatalogAccess), Guarded: a.Guarded, Embedding: a.Embedding}
		}),
		Collections: convert(d.Collections, func(k CatalogCollection) catalogtest.Collection {
			return catalogtest.Collection{
				Collection: k.Collection, Access: catalogtest.Access(k.CatalogAccess),
				Fields: k.Fields, Guarded: k.Guarded, Members: k.Members, Relationships: k.Relationships,
			}
		}),
		Posts: convert(d.Posts, func(p CatalogPost) catalogtest.Post {
			return catalogtest.Post{Post: p.Post, Access: catalogtest.Access(p.CatalogAccess)}
		}),
		Events: d.Events, Words: d.Words,
	}
}
