package legacy

import "github.com/assetmcp/assetmcp/contracts/schema"

// A Name is that of a legacy tool, spelled with its dot.
type Name string

// The names of the tools.
const (
	ToolCreateJob         Name = "asset.create_job"
	ToolUploadSource      Name = "asset.upload_source"
	ToolGenerateCandidate Name = "asset.generate_candidate"
	ToolProcess           Name = "asset.process"
	ToolRenderReview      Name = "asset.render_review"
	ToolReview            Name = "asset.review"
	ToolPromote           Name = "asset.promote"
	ToolRollback          Name = "asset.rollback"
	ToolGetManifest       Name = "asset.get_manifest"
)

// Names returns the nine names in the order that they are listed.
func Names() []Name {
	return []Name{
		ToolCreateJob, ToolUploadSource, ToolGenerateCandidate, ToolProcess, ToolRenderReview,
		ToolReview, ToolPromote, ToolRollback, ToolGetManifest,
	}
}

// Constraint implements [schema.Constrained].
func (Name) Constraint() schema.Constraint { return schema.Enum(Names()...) }

// Mutates reports whether the tool may change anything.
func (n Name) Mutates() bool { return n != ToolGetManifest }

func (n Name) words() (title, description string) {
	switch n {
	case ToolCreateJob:
		return "Create an asset job", "Opens a job in the asset pipeline, which the other asset tools then work on."
	case ToolUploadSource:
		return "Upload a job's source", "Adds a source file to a job."
	case ToolGenerateCandidate:
		return "Generate a candidate", "Generates a candidate model for a job."
	case ToolProcess:
		return "Process a candidate", "Converts and validates a job's candidate."
	case ToolRenderReview:
		return "Render a review", "Renders the pictures by which a candidate is reviewed."
	case ToolReview:
		return "Record a review", "Records a reviewer's decision on a candidate."
	case ToolPromote:
		return "Promote a candidate", "Publishes a reviewed candidate to the catalogue."
	case ToolRollback:
		return "Roll back an asset", "Returns a published asset to an earlier version."
	}
	return "Get an asset's manifest", "Returns the manifest of an asset. It changes nothing."
}
