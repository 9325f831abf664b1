// Package records holds the full version 1 records that a pipeline for GLB
// models stores. The tools show clients only a part of them.
//
// A [ProcessingManifest] describes one processed model. A [Candidate] adds how
// well it matches a request, its source and rights, four rendered views and four
// gates. A [Confirmation] is the requester's approval of one candidate, and a
// [PromotionReceipt] records its publication to the catalogue. A [Resolution] is
// the snapshot that holds them all.
//
//	r, err := schema.Parse[records.Resolution](data)
//
// Every type here is a declaration for package [schema], which parses it,
// normalizes it and writes its JSON Schema. The methods of a record expect one
// that has been parsed or normalized, unless they say otherwise.
//
// An id is trimmed where a record declares it. Where a confirmation, a receipt or
// render evidence repeats it, it must be written exactly as it was normalized.
//
// The checks compare the copies of each hash and token. They recompute no hash
// and verify no token, so a valid record is consistent, but may still be forged.
package records
