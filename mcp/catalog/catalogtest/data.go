package catalogtest

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// Data is the content of a catalogue. Ids are in lower case.
type Data struct {
	Users       []User
	Assets      []Asset
	Collections []Collection
	Posts       []Post
	Events      []catalog.Event

	// Words embed a description: it is the sum of the vectors of its words.
	Words map[string][]float64
}

// A User is a user. Its Name is both a caller's subject and a username.
type User struct {
	Name string
	catalog.User
}

// Access says who may know of a record. A superuser sees a private record, but
// not a deleted one. The owner of a record from another server is no local user,
// whatever their number.
type Access struct {
	Deleted    bool          // hidden from everyone
	Private    bool          // hidden from all but its owner and SharedWith
	SharedWith []catalog.Ref // these users may also read it, whatever its sensitivity
}

// An Asset is a stored asset. One with an Origin is a cached copy.
type Asset struct {
	catalog.Asset
	Access
	Guarded   []catalog.GuardedField // the custom fields that need a capability
	Embedding []float64              // nil until it is indexed
}

// A Collection is a stored collection.
type Collection struct {
	catalog.Collection
	Access
	Fields        []catalog.Field        // the custom fields that need no capability
	Guarded       []catalog.GuardedField // those that need one
	Members       []catalog.UUID         // assets, in the curator's order
	Relationships []catalog.Relationship
}

// A Post is a stored post.
type Post struct {
	catalog.Post
	Access
}

// ID returns the UUID that ends in the decimal digits of n.
func ID(n int) catalog.UUID {
	return catalog.UUID(fmt.Sprintf("00000000-0000-4000-8000-%012d", n))
}

// Host is the name of the server that [Sample] belongs to.
const Host = "art.example.com"

// Sample returns a new copy of a small studio's catalogue. Its users are
// ada (1) and bo (2), who are in team 900, and cy (3). The numbers below are
// those of [ID], and a higher one is never older.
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
func Sample() Data {
	team := []catalog.UUID{ID(900)}
	return Data{
		Users: []User{
			{"ada", catalog.User{Ref: 1, Teams: team}}, {"bo", catalog.User{Ref: 2, Teams: team}}, {"cy", catalog.User{Ref: 3}},
		},
		Assets: sampleAssets(), Collections: sampleCollections(), Posts: samplePosts(), Events: sampleEvents(),
		Words: map[string][]float64{
			"wood": {1, 0, 0}, "wooden": {1, 0, 0}, "oak": {1, 0, 0}, "stone": {0, 1, 0}, "rock": {0, 1, 0}, "metal": {0, 0, 1}, "iron": {0, 0, 1},
		},
	}
}

func december(day int) catalog.Time {
	return catalog.TimeOf(time.Date(2019, time.December, day, 9, 0, 0, 0, time.UTC))
}

func idsOf(numbers ...int) []catalog.UUID {
	ids := make([]catalog.UUID, len(numbers))
	for i, n := range numbers {
		ids[i] = ID(n)
	}
	return ids
}

func newAsset(n int, title catalog.Text, owner catalog.Ref, s catalog.Sensitivity, embedding []float64, tags ...catalog.Tag) Asset {
	day := december(min(n, 8))
	a := catalog.Asset{
		Card: catalog.Card{
			ID: ID(n), Title: title, AssetType: 1, Status: catalog.StatusActive, Sensitivity: s,
			State: "published", Tags: tags, FileExtension: "glb", CreatedAt: day,
		},
		Description: title + ", a game-ready model.", OwnerUserRef: owner, ProcessingStatus: catalog.ProcessingReady, UpdatedAt: day,
	}
	for _, tag := range tags {
		a.TagDetails = append(a.TagDetails, catalog.TagDetail{Value: tag, Source: catalog.SourceManual})
	}
	return Asset{Asset: a, Embedding: embedding}
}

func peer() *catalog.Origin {
	return &catalog.Origin{
		PeerID: ID(950), DisplayName: "Peer Studio", InstanceURL: "https://peer.example.org", ActorURI: "https://peer.example.org/users/mina",
	}
}

func sampleAssets() []Asset {
	var all []Asset
	add := func(title catalog.Text, owner catalog.Ref, s catalog.Sensitivity, embedding []float64, tags ...catalog.Tag) {
		all = append(all, newAsset(len(all)+1, title, owner, s, embedding, tags...))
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

	asset := func(n int) *Asset { return &all[n-1] }
	asset(1).Fields = []catalog.Field{{Code: "triangles", Label: "Triangles", Type: catalog.FieldNumber, Number: new(1840.0)}}
	asset(1).Guarded = []catalog.GuardedField{{
		Field: catalog.Field{Code: "cost", Label: "Cost", Type: catalog.FieldNumber, Number: new(450.0)}, Capability: "finance.read",
	}}
	asset(3).TeamID = ID(900)
	asset(4).SharedWith = []catalog.Ref{3}
	asset(6).Private = true
	asset(7).Deleted = true
	asset(8).Status, asset(8).State = catalog.StatusDraft, "pending_review"
	asset(9).Origin = peer()
	return all
}

func sampleCollections() []Collection {
	collection := func(n int, name catalog.Text, owner catalog.Ref, members ...int) Collection {
		return Collection{Members: idsOf(members...), Collection: catalog.Collection{
			ID: ID(n), Name: name, OwnerUserRef: owner, Visibility: catalog.VisibilityPublic,
			Membership: catalog.MembershipManual, CreatedAt: december(n - 90), UpdatedAt: december(n - 90),
		}}
	}
	all := []Collection{
		collection(101, "Castle kit", 1, 2, 6, 5, 7, 1, 3, 9), collection(102, "Castle ideas", 2, 6),
		collection(103, "100% metal", 2, 3), collection(104, "Castle scraps", 1, 7),
	}
	all[0].Relationships = []catalog.Relationship{
		{Kind: catalog.RelationCoverAsset, ID: ID(1)}, {Kind: catalog.RelationPost, ID: ID(201)},
		{Kind: catalog.RelationPost, ID: ID(202)}, {Kind: catalog.RelationCollection, ID: ID(102)},
	}
	all[0].Fields = []catalog.Field{{Code: "style", Label: "Style", Type: catalog.FieldSelect, Text: new(catalog.Text("medieval"))}}
	all[0].Guarded = []catalog.GuardedField{{
		Field: catalog.Field{Code: "budget", Label: "Budget", Type: catalog.FieldNumber, Number: new(9000.0)}, Capability: "finance.read",
	}}
	all[1].Visibility, all[1].Private = catalog.VisibilityPrivate, true
	all[2].Visibility, all[2].Sensitivity, all[2].TeamID = catalog.VisibilityOrgOnly, catalog.SensitivityTeam, ID(900)
	all[3].Deleted = true
	return all
}

func samplePosts() []Post {
	post := func(n int, title catalog.Text, author catalog.Ref, tags []catalog.Tag, assets ...int) Post {
		return Post{Post: catalog.Post{
			ID: ID(n), Title: title, AuthorUserRef: author, Visibility: catalog.VisibilityPublic, State: "published",
			Tags: tags, AssetIDs: idsOf(assets...), CoverAssetID: ID(assets[0]), PostedAt: december(n - 185),
		}}
	}
	all := []Post{
		post(201, "The gatehouse is done", 1, []catalog.Tag{"castle", "release"}, 1, 3, 7), post(202, "Notes to self", 2, []catalog.Tag{"castle"}, 6),
		post(203, "Wall studies", 2, []catalog.Tag{"castle"}, 6, 2), post(204, "Barrels", 1, []catalog.Tag{"castle"}, 7),
	}
	all[1].Visibility, all[1].Private = catalog.VisibilityPrivate, true
	all[2].State = "wip"
	all[3].Deleted = true
	return all
}

func sampleEvents() []catalog.Event {
	invoked := func(n int, actor catalog.Ref, token int, tool catalog.ToolName) catalog.Event {
		call := catalog.Invocation{Actor: actor, TokenID: string(ID(token)), Tool: tool}
		return suite.Must(call.Event(ID(n), december(n-280).Time()))
	}
	return []catalog.Event{
		{ID: ID(301), Type: "user.login", OccurredAt: december(21), ActorUserRef: 2, IP: "192.0.2.7", Metadata: json.RawMessage(`{}`)},
		{ID: ID(302), Type: "user.updated", OccurredAt: december(22), ActorUserRef: 1, SubjectUserRef: 3,
			Metadata: json.RawMessage(`{"changeset":{"role":{"before":"guest","after":"artist"}}}`)},
		invoked(303, 1, 801, catalog.ToolFindPosts),
		invoked(304, 2, 802, catalog.ToolSearchCollections),
	}
}
