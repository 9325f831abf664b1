package catalog

import (
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
)

// A User is a caller's identity in the catalogue.
type User struct {
	Ref   Ref    // zero for a caller who has no number, and so owns nothing
	Teams []UUID // every team that the user is in
}

// A Viewer is the one for whom the catalogue is read.
type Viewer struct {
	Caller mcp.Caller
	User
}

// A Clearance is how much of an asset a viewer gets. The zero value is the least.
type Clearance int

// The clearances.
const (
	AssetHidden   Clearance = iota // nothing, as if it did not exist
	AssetWithheld                  // a [Withheld] stub
	AssetReadable                  // the record
)

// Clearance decides what v gets of an asset. A row that is hidden or in
// [StateDeleted] gives nothing. Otherwise v may read the asset if v owns it, if the
// row has Override, if it is public, or if its sensitivity is team and v is in
// that team. Anyone else learns only that it exists.
func (v Viewer) Clearance(row AssetRow) Clearance {
	// Another server numbers its users in its own way.
	owns := v.Ref != 0 && row.OwnerUserRef == v.Ref && row.Origin == nil
	switch {
	case row.Hidden || row.State == StateDeleted:
		return AssetHidden
	case owns, row.Override, row.Sensitivity == SensitivityPublic, row.Sensitivity == SensitivityTeam && v.inTeam(row.TeamID):
		return AssetReadable
	}
	return AssetWithheld
}

func (v Viewer) inTeam(team UUID) bool {
	return team != "" && slices.ContainsFunc(v.Teams, func(t UUID) bool { return t.lower() == team.lower() })
}

// View returns what v gets of an asset, or false if it is hidden. Of the guarded
// fields, a readable asset has those whose capability v holds. Reference fields
// are left for the caller to pass through [Backend.Visible].
func (v Viewer) View(row AssetRow) (AssetView, bool) {
	switch v.Clearance(row) {
	case AssetReadable:
		asset := row.Asset
		asset.Sensitivity = asset.Sensitivity.orRestricted()
		asset.Fields = v.Fields(asset.Fields, row.Guarded)
		return AssetView{Asset: &asset}, true
	case AssetWithheld:
		return AssetView{Withheld: &Withheld{ID: row.ID, Restricted: true, OwnerDisplayName: row.OwnerDisplayName}}, true
	}
	return AssetView{}, false
}

// Fields returns a new list of the open fields and the guarded ones that v may
// read. A field that is in both lists counts as guarded.
func (v Viewer) Fields(open []Field, guarded []GuardedField) []Field {
	isGuarded := make(map[Code]bool, len(guarded))
	for _, g := range guarded {
		isGuarded[g.Code] = true
	}
	fields := slices.DeleteFunc(slices.Clone(open), func(f Field) bool { return isGuarded[f.Code] })
	for _, g := range guarded {
		if v.Caller.Can(g.Capability) {
			fields = append(fields, g.Field)
		}
	}
	return fields
}

func (s Sensitivity) orRestricted() Sensitivity {
	if s == SensitivityPublic || s == SensitivityTeam || s == SensitivityEmbargo {
		return s
	}
	return SensitivityRestricted
}
