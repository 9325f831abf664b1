package workflow

import (
	"context"
	"errors"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
)

// An Importer turns a source, such as an attached file, into a [Model].
//
// All its methods but Fetch are background stages, in the order written here.
// Each adds its facts to the [Import], which the engine checks and stores for
// the next. A stage may run more than once, always from the same facts.
// It returns a [*Verdict] for a source that will never do.
type Importer interface {
	// Fetch downloads an attached file, within a limit on its size. It runs
	// inside the tool call, because the file's URL soon expires and is never
	// stored. The package mcp/contrib/mcphttp/download does this safely.
	Fetch(ctx context.Context, file contracts.SourceFile) ([]byte, error)

	// Scan checks that the source is safe to open, and sets Gates.MalwareScan.
	Scan(ctx context.Context, in *Import) error

	// Process measures and converts the source. It sets ContentHash, Profile and
	// Gates.TechnicalValidation, and adds the model's files. If it leaves the
	// rights or another gate undecided, the import waits for a reviewer.
	Process(ctx context.Context, in *Import) error

	// Render draws the model, and calls [Bundle.SetViews].
	Render(ctx context.Context, in *Import) error

	// Score says how well the model answers q, on the scale of [Hit].
	Score(ctx context.Context, in *Import, q Query) (contracts.Score, error)
}

// An Import is a source on its way to becoming a candidate. The stages fill in
// its Bundle, in which the engine has set the provenance and any credit and
// rights that came with the source, and may set its Manifest. Changes to the
// other fields are not kept.
type Import struct {
	Bundle

	// Manifest, if the pipeline writes one, is served as the candidate's manifest
	// in place of the engine's own. It must have the two ids below, and agree with
	// the model. A file of the bundle can be read at Manifest.FileURI("files/" + its hash).
	Manifest *records.ProcessingManifest

	ResolutionID contracts.Segment
	CandidateID  contracts.Segment
	Source       Source

	// Attestation is what the requester stated about an attached file. It is
	// evidence for a rights decision, and is not one. It is nil for a provider's source.
	Attestation *contracts.RightsAttestation
}

// A Source is a file as it arrived. Nothing about it has been checked.
type Source struct {
	Name      string             `json:"name,omitzero"`
	MediaType contracts.MIMEType `json:"mediaType,omitzero"`
	Data      []byte             `json:"-"`
}

// A Verdict is an error which says that trying again cannot help, as with a
// damaged file. From a stage of an [Importer] or from a [Publisher], it ends
// the revision as failed. From a [Provider], it passes over that provider or source.
type Verdict struct {
	Reason contracts.ReasonCode // shown to the requester, such as "damaged-file"
	Cause  error                // for [Config.Report] alone
}

func (v *Verdict) Error() string {
	if v.Cause == nil {
		return string(v.Reason)
	}
	return string(v.Reason) + ": " + v.Cause.Error()
}

// Unwrap returns the cause.
func (v *Verdict) Unwrap() error { return v.Cause }

func isVerdict(err error) bool {
	_, ok := errors.AsType[*Verdict](err)
	return ok
}

// A Provider finds models outside the catalogue, or generates them. Its sources
// go through the [Importer], like attached files. A provider that keeps failing
// is passed over, and does not fail the revision.
type Provider interface {
	// ID names the provider in a model's provenance.
	ID() contracts.ID

	// Search returns the provider's ids for the models that may answer q, best
	// first. A generator returns any id that suits it, and does its work in Fetch.
	Search(ctx context.Context, q Query) ([]contracts.SourceAssetID, error)

	// Fetch downloads or generates one of them.
	Fetch(ctx context.Context, q Query, id contracts.SourceAssetID) (Delivery, error)
}

// A Delivery is a provider's source, with what the provider knows of its terms.
type Delivery struct {
	Source Source
	Credit Credit
	Rights *Rights // nil leaves the decision to the importer or a reviewer
}

// ErrAuthorization is a [Provider]'s way to say that the requester must first
// authorize it. Showing them where to do so is up to the host. The revision
// waits until the host calls [Engine.Resume]. A provider that asks a second
// time in one revision is passed over.
var ErrAuthorization = errors.New("workflow: the provider needs the requester's authorization")
