package pvox

import "github.com/assetmcp/assetmcp/contracts/schema"

// A RecordKind checks one kind of record as JSON, for tools that learn the kind
// at run time: see [RecordKinds]. Other code calls [schema.Parse] and [Verify].
type RecordKind struct {
	Name  string // such as "pvox-resolution"
	check func(data []byte, verifying bool) ([]byte, error)
}

// Normalize validates a record and returns its normalized JSON.
// A refusal is a [*schema.Error].
func (k RecordKind) Normalize(data []byte) ([]byte, error) { return k.check(data, false) }

// Verify is like [RecordKind.Normalize], and also does what [Verify] does.
// For a kind with no derivable hash, the two are the same.
func (k RecordKind) Verify(data []byte) ([]byte, error) { return k.check(data, true) }

// RecordKinds returns the kinds, sorted by name. Three read a record together
// with what it is checked against:
//
//	pvox-confirmation        {"confirmation", "candidate", "resolutionId"}, and returns the first
//	pvox-edit-journal        {"journal", "baseManifest", "currentState"}, the last after revision 0
//	pvox-edit-journal-chain  {"journals", "baseManifest"}
func RecordKinds() []RecordKind {
	return []RecordKind{
		kindOf("pvox-asset-manifest", schema.Marshal[AssetManifest]),
		kindOf("pvox-candidate", schema.Marshal[Candidate]),
		kindOf("pvox-capability", schema.Marshal[CapabilityAssessment]),
		kindOf("pvox-confirmation", func(x confirmationInContext) ([]byte, error) { return schema.Marshal(x.Confirmation) }),
		kindOf("pvox-edit-journal", schema.Marshal[journalInContext]),
		kindOf("pvox-edit-journal-chain", schema.Marshal[EditChain]),
		kindOf("pvox-fidelity", schema.Marshal[FidelityEvidence]),
		kindOf("pvox-gate", schema.Marshal[GateEvidence]),
		kindOf("pvox-match-assessment", schema.Marshal[MatchAssessment]),
		kindOf("pvox-physical-evidence", schema.Marshal[PhysicalEvidence]),
		kindOf("pvox-processing-manifest", schema.Marshal[ProcessingManifest]),
		kindOf("pvox-region-inventory", schema.Marshal[RegionInventory]),
		kindOf("pvox-request", schema.Marshal[Request]),
		kindOf("pvox-resolution", schema.Marshal[Resolution]),
		kindOf("pvox-technical-profile", schema.Marshal[TechnicalProfile]),
	}
}

func kindOf[T any](name string, write func(T) ([]byte, error)) RecordKind {
	return RecordKind{name, func(data []byte, verifying bool) ([]byte, error) {
		record, err := schema.Parse[T](data)
		if hashed, ok := any(&record).(verifiable); ok && verifying && err == nil {
			err = verify(hashed)
		}
		if err != nil {
			return nil, err
		}
		return write(record)
	}}
}
