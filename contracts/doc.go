// Package contracts is the vocabulary of a governed asset pipeline, version 1:
// what is asked for, what was found, where it came from and who may use it.
//
//	spec, err := schema.Parse[contracts.RequestSpec](data)
//	spec, err = schema.Normalize(contracts.RequestSpec{Query: "oak dining chair"})
//
// Every type here is a declaration for package [schema], which parses it,
// normalizes it and writes its JSON Schema. A value that has been through
// neither is unchecked. The records are [RequestSpec], [TechnicalProfile],
// [AssetRef], [MatchAssessment], [Provenance] and [RightsAssessment], and for an
// uploaded file [SourceFile] and [RightsAttestation].
//
// Text comes in two kinds. In the version 1 records, white space is trimmed and
// collapsed first: see [Text], [Phrase] and [LaxID]. In tool arguments and
// results, text is taken as written: see [Line], [Prose] and [ID]. Both count
// lengths in UTF-16 code units, as the TypeScript implementation does.
package contracts
