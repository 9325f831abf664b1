package pvox

const schemaBase = "https://schemas.plasius.com/asset-contracts/model-resolution/" + Version + "/"

// The $id of the schemas that tool descriptors point to.
const (
	ResolutionSchemaID         = schemaBase + "modelResolution.schema.json"
	CandidateSchemaID          = schemaBase + "modelCandidate.schema.json"
	ProcessingManifestSchemaID = schemaBase + "modelProcessingManifest.schema.json"
)
