package pvox

import "github.com/assetmcp/assetmcp/contracts/schema"

// V2 is the version of the records in this package.
const V2 ContractVersion = "2026-08-20.v2"

// The names under which a PVOX file is known.
const (
	Representation = "pvox"
	ContentType    = "application/vnd.plasius.pvox"
	FileExtension  = ".pvox"
)

// A ContractVersion is always [V2]. JSON must state it; Go code may leave
// such a field empty, and normalizing fills it in.
type ContractVersion string

// Constraint implements [schema.Constrained].
func (ContractVersion) Constraint() schema.Constraint { return schema.Const(V2) }
