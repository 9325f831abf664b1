package main

import (
	"github.com/google/jsonschema-go/jsonschema"

	full "github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// fullRecords returns the records that a version 1 pipeline stores.
func fullRecords() []record {
	return []record{
		stored("candidate", schema.Parse[full.Candidate]),
		stored("confirmation", parseConfirmation),
		stored("processing-manifest", schema.Parse[full.ProcessingManifest]),
		stored("resolution", schema.Parse[full.Resolution]),
	}
}

// stored returns a record whose schema describes what parse puts out. These
// records repeat one another, so the schema writes each part once.
func stored[T any](name string, parse func([]byte) (T, error)) record {
	r := parsed(name, parse)
	r.schema = schema.ForShared[T]
	return r
}

// receiptSchema has no record of its own: only its resolution can check a receipt.
func receiptSchema() *jsonschema.Schema { return schema.ForShared[full.PromotionReceipt]() }

// parseConfirmation reads a confirmation together with what it is checked against.
func parseConfirmation(data []byte) (full.Confirmation, error) {
	in, err := schema.Parse[struct {
		Confirmation full.Confirmation `json:"confirmation"`
		Candidate    full.Candidate    `json:"candidate"`
		ResolutionID full.LaxSegment   `json:"resolutionId"`
	}](data)
	if err != nil {
		return full.Confirmation{}, err
	}
	return full.CheckConfirmation(in.Confirmation, in.Candidate, in.ResolutionID)
}
