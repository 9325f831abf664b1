package mcptest

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// CatalogData is the content of a catalogue. Ids are in lower case.
type CatalogData struct {
	Users       []CatalogUser
	Assets      []CatalogAsset
	Collections []CatalogCollection
	Posts       []CatalogPost
	Events      []catalog.Event

	// Words embed a description: it is the sum of the vectors of its words.
	Words map[string][]float64
}

// A CatalogUser is a user. Its Name is both a caller's subject and a username.
type CatalogUser struct {
	Name string
	catalog.User
}

// CatalogAccess says who may know of a record. A superuser passes every test
// but Deleted.
type CatalogAccess struct {
	Deleted    bool
	Private    bool          // hidden from all but its owner and SharedWith
	SharedWith []catalog.Ref // these users may also read it, whatever its sensitivity
}

// A CatalogAsset is a stored asset. One with an Origin is a cached copy.
type CatalogAsset struct {
	catalog.Asset
	CatalogAccess
	Guarded   []catalog.GuardedField
	Embedding []float64 // nil until it is indexed
}

// A CatalogCollection is a stored collection.
type CatalogCollection struct {
	catalog.Collection
	CatalogAccess
	Fields        []catalog.Field
	Guarded       []catalog.GuardedField
	Members       []catalog.UUID // assets, in the curator's order
	Relationships []catalog.Relationship
}

// A CatalogPost is a stored post.
type CatalogPost struct {
	catalog.Post
	CatalogAccess
}

// CatalogID returns the UUID that ends in the decimal digits of n.
func CatalogID(n int) catalog.UUID {
	return catalog.UUID(fmt.Sprintf("00000000-0000-4000-8000-%012d", n))
}

// CatalogHost is the name of the server that [CatalogSample] belongs to.
const CatalogHost = "art.example.com"

// CatalogSample returns a new copy of a small studio's catalogue. Its users are
// ada (1) and bo (2), who are in team 900, and cy (3). The numbers below are
// those of [CatalogID], and a higher one is never older.
//
//	 1  Oak door         public, ada's; has a field that needs "finance.read"
//	 2  Stone wall       public, bo's
//	 3  Iron gate        team, bo's
//	 4  Throne           restricted, ada's, shared with cy
//	 5  Dragon statue    embargo, bo's
//	 6  Secret sketch    private to bo
//	 7  Old barrel       deleted
//	 8  Pine bench       public draft, cy's; no embedding yet
//	 9  Harbour crane    public, cached from https://peer.example.org/users/mina
//	10  Oak table        public, cy's; as old as 8 and 9
//
// The collections are 101 (public, with members of every kind and a field that
// needs "finance.read"), 102 (private to bo), 103 (of the team) and 104 (deleted).
// The posts are 201 (ada's), 202 (private to bo), 203 (bo's work in progress) and
// 204 (deleted). The audit log has events 301 to 304. Everything dates from
// December 2019.
func CatalogSample() CatalogData {
	team := []catalog.UUID{CatalogID(900)}
	return CatalogData{
		Users: []CatalogUser{
			{"ada", catalog.User{Ref: 1, Teams: team}}, {"bo", catalog.User{Ref: 2, Teams: team}}, {"cy", catalog.User{Ref: 3}},
		},
		Assets: catalogSampleAssets(), Collections: catalogSampleCollections(), Posts: catalogSamplePosts(), Events: catalogSampleEvents(),
		Words: map[string][]float64{
			"wood": {1, 0, 0}, "wooden": {1, 0, 0}, "oak": {1, 0, 0}, "stone": {0, 1, 0}, "rock": {0, 1, 0}, "metal": {0, 0, 1}, "iron": {0, 0, 1},
		},
	}
}

func catalogDay(day int) catalog.Time {
	return catalog.TimeOf(time.Date(2019, time.December, day, 9, 0, 0, 0, time.UTC))
}

func catalogIDs(numbers ...int) []catalog.UUID {
	ids := make([]catalog.UUID, len(numbers))
	for i, n := range numbers {
		ids[i] = CatalogID(n)
	}
	return ids
}

func catalogSampleAssets() []CatalogAsset {
	var all []CatalogAsset
	add := func(title catalog.Text, owner catalog.Ref, s catalog.Sensitivity, embedding []float64, tags ...catalog.Tag) {
		n := len(all) + 1
		day := catalogDay(min(n, 8))
		a := catalog.Asset{
			Card: catalog.Card{
				ID: CatalogID(n), Title: title, AssetType: 1, Status: catalog.StatusActive, Sensitivity: s,
				State: "published", Tags: tags, FileExtension: "glb", CreatedAt: day,
			},
			Description: title + ", a game-ready model.", OwnerUserRef: owner, ProcessingStatus: catalog.ProcessingReady, UpdatedAt: day,
		}
		for _, tag := range tags {
			a.TagDetails = append(a.TagDetails, catalog.TagDetail{Value: tag, Source: catalog.SourceManual})
		}
		all = append(all, CatalogAsset{Asset: a, Embedding: embedding})
	}
	add("Oak door", 1, catalog.SensitivityPublic, []float64{4, 0, 1}, "wood", "castle")
	add("Stone wall", 2, catalog.SensitivityPublic, []float64{0, 2, 0}, "stone", "castle")
	add("Iron gate", 2, catalog.SensitivityTeam, []float64{1, 0, 4}, "metal", "castle")
	add("Throne", 1, catalog.SensitivityRestricted, []float64{2, 0, 2}, "wood", "castle")
	add("Dragon statue", 2, catalog.SensitivityEmbargo, []float64{0, 4, 1}, "stone", "castle")
	add("Secret sketch", 2, catalog.SensitivityPublic, []float64{4, 1, 1}, "wood", "castle")
	add("Old barrel", 1, catalog.SensitivityPublic, []float64{5, 0, 1}, "wood")
	add("Pine bench", 3, catalog.SensitivityPublic, nil, "wood", "Garden")
	add("Harbour crane", 0, catalog.SensitivityPublic, []float64{3, 0, 1}, "wood", "metal")
	add("Oak table", 3, catalog.SensitivityPublic, []float64{9, 0, 0}, "wood")

	asset := func(n int) *CatalogAsset { return &all[n-1] }
	asset(1).Fields = []catalog.Field{{Code: "triangles", Label: "Triangles", Type: catalog.FieldNumber, Number: new(1840.0)}}
	asset(1).Guarded = []catalog.GuardedField{{
		Field: catalog.Field{Code: "cost", Label: "Cost", Type: catalog.FieldNumber, Number: new(450.0)}, Capability: "finance.read",
	}}
	asset(3).TeamID = CatalogID(900)
	asset(4).SharedWith = []catalog.Ref{3}
	asset(6).Private = true
	asset(7).Deleted = true
	asset(8).Status, asset(8).State = catalog.StatusDraft, "pending_review"
	asset(9).Origin = &catalog.Origin{
		PeerID: CatalogID(950), DisplayName: "Peer Studio", InstanceURL: "https://peer.example.org", ActorURI: "https://peer.example.org/users/mina",
	}
	return all
}

func catalogSampleCollections() []CatalogCollection {
	collection := func(n int, name catalog.Text, owner catalog.Ref, members ...int) CatalogCollection {
		return CatalogCollection{Members: catalogIDs(members...), Collection: catalog.Collection{
			ID: CatalogID(n), Name: name, OwnerUserRef: owner, Visibility: catalog.VisibilityPublic,
			Membership: catalog.MembershipManual, CreatedAt: catalogDay(n - 90), UpdatedAt: catalogDay(n - 90),
		}}
	}
	all := []CatalogCollection{
		collection(101, "Castle kit", 1, 2, 6, 5, 7, 1, 3, 9), collection(102, "Castle ideas", 2, 6),
		collection(103, "100% metal", 2, 3), collection(104, "Castle scraps", 1, 7),
	}
	all[0].Relationships = []catalog.Relationship{
		{Kind: catalog.RelationCoverAsset, ID: CatalogID(1)}, {Kind: catalog.RelationPost, ID: CatalogID(201)},
		{Kind: catalog.RelationPost, ID: CatalogID(202)}, {Kind: catalog.RelationCollection, ID: CatalogID(102)},
	}
	all[0].Fields = []catalog.Field{{Code: "style", Label: "Style", Type: catalog.FieldSelect, Text: new(catalog.Text("medieval"))}}
	all[0].Guarded = []catalog.GuardedField{{
		Field: catalog.Field{Code: "budget", Label: "Budget", Type: catalog.FieldNumber, Number: new(9000.0)}, Capability: "finance.read",
	}}
	all[1].Visibility, all[1].Private = catalog.VisibilityPrivate, true
	all[2].Visibility, all[2].Sensitivity, all[2].TeamID = catalog.VisibilityOrgOnly, catalog.SensitivityTeam, CatalogID(900)
	all[3].Deleted = true
	return all
}

func catalogSamplePosts() []CatalogPost {
	post := func(n int, title catalog.Text, author catalog.Ref, tags []catalog.Tag, assets ...int) CatalogPost {
		return CatalogPost{Post: catalog.Post{
			ID: CatalogID(n), Title: title, AuthorUserRef: author, Visibility: catalog.VisibilityPublic, State: "published",
			Tags: tags, AssetIDs: catalogIDs(assets...), CoverAssetID: CatalogID(assets[0]), PostedAt: catalogDay(n - 185),
		}}
	}
	all := []CatalogPost{
		post(201, "The gatehouse is done", 1, []catalog.Tag{"castle", "release"}, 1, 3, 7), post(202, "Notes to self", 2, []catalog.Tag{"castle"}, 6),
		post(203, "Wall studies", 2, []catalog.Tag{"castle"}, 6, 2), post(204, "Barrels", 1, []catalog.Tag{"castle"}, 7),
	}
	all[1].Visibility, all[1].Private = catalog.VisibilityPrivate, true
	all[2].State = "wip"
	all[3].Deleted = true
	return all
}

func catalogSampleEvents() []catalog.Event {
	invoked := func(n int, actor catalog.Ref, token int, tool catalog.ToolName) catalog.Event {
		call := catalog.Invocation{Actor: actor, TokenID: string(CatalogID(token)), Tool: tool}
		return must(call.Event(CatalogID(n), catalogDay(n-280).Time()))
	}
	return []catalog.Event{
		{ID: CatalogID(301), Type: "user.login", OccurredAt: catalogDay(21), ActorUserRef: 2, IP: "192.0.2.7", Metadata: json.RawMessage(`{}`)},
		{ID: CatalogID(302), Type: "user.updated", OccurredAt: catalogDay(22), ActorUserRef: 1, SubjectUserRef: 3,
			Metadata: json.RawMessage(`{"changeset":{"role":{"before":"guest","after":"artist"}}}`)},
		invoked(303, 1, 801, catalog.ToolFindPosts),
		invoked(304, 2, 802, catalog.ToolSearchCollections),
	}
}
