package catalogtest

import (
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// suiteData returns [Sample] with the further records that tell a right test of
// access from a nearly right one. They are not in Sample, on which hosts' own
// tests rely.
func suiteData() Data {
	const bo, cy, di, ed = 2, 3, 4, 5
	ours, theirs := ID(900), ID(901)
	data := Sample()
	data.Users = append(data.Users,
		User{"di", catalog.User{Ref: di, Teams: []catalog.UUID{theirs}}},
		User{"ed", catalog.User{Ref: ed, Teams: []catalog.UUID{ours, theirs}}})

	add := func(title catalog.Text, owner catalog.Ref, s catalog.Sensitivity, team catalog.UUID, embedding ...float64) *Asset {
		n := len(data.Assets) + 1
		a := newAsset(n, title, owner, s, embedding, "wood", "castle")
		a.TeamID = team
		data.Assets, data.Collections[0].Members = append(data.Assets, a), append(data.Collections[0].Members, a.ID)
		return &data.Assets[n-1]
	}
	add("Of the other team", di, catalog.SensitivityTeam, theirs, 3, 2, 0)                               // 11
	add("Restricted, in a team", bo, catalog.SensitivityRestricted, ours, 2, 3, 0)                       // 12
	add("Embargoed, in a team", bo, catalog.SensitivityEmbargo, ours, 1, 3, 0)                           // 13
	add("Remote, with cy's number", cy, catalog.SensitivityRestricted, "", 3, 1, 1).Origin = peer()      // 14
	add("Deleted by its state", cy, catalog.SensitivityPublic, "", 8, 1, 2).State = catalog.StateDeleted // 15
	add("Of no team at all", bo, catalog.SensitivityTeam, "", 1, 1, 1)                                   // 16
	add("Private, in a team", bo, catalog.SensitivityTeam, ours, 1, 5, 0).Private = true                 // 17
	remote := add("Remote and private", cy, catalog.SensitivityPublic, "", 3, 1, 2)                      // 18
	remote.Origin, remote.Private = peer(), true

	post := samplePosts()[0]
	post.ID, post.Title, post.State, post.PostedAt = ID(205), "Deleted by its state", catalog.StateDeleted, december(20)
	data.Posts = append(data.Posts, post)
	return data
}

// remoteNamesake is the asset whose owner on another server has the number of cy.
const remoteNamesake = 14

// allIDs returns the id of every record in the suite's data, and one of none.
func allIDs() []catalog.UUID {
	data := suiteData()
	var ids []catalog.UUID
	for _, a := range data.Assets {
		ids = append(ids, a.ID)
	}
	for _, k := range data.Collections {
		ids = append(ids, k.ID)
	}
	for _, p := range data.Posts {
		ids = append(ids, p.ID)
	}
	return append(ids, ID(999))
}

// amongUnknownIDs returns [allIDs] in the middle of n others, in order.
func amongUnknownIDs(n int) []catalog.UUID {
	var before, after []catalog.UUID
	for i := range n / 2 {
		before = append(before, catalog.UUID(fmt.Sprintf("00000000-0000-1000-8000-%012d", i)))
		after = append(after, ID(1000+i))
	}
	return slices.Concat(before, allIDs(), after)
}
