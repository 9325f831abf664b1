package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// A ContractVersion names the contract that a record follows. Go code may leave
// such a field empty: normalizing fills in [V1].
type ContractVersion string

// V1 is the version of the records in this package.
const V1 ContractVersion = "2026-07-12.v1"

// Constraint implements [schema.Constrained].
func (ContractVersion) Constraint() schema.Constraint { return schema.Const(V1) }
