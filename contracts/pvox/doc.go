// Package pvox holds the version 2 records, which describe a model compiled to
// the PVOX voxel format and the evidence about it. It reads no such file.
//
//	r, err := schema.Parse[pvox.Resolution](data) // every rule of the contract
//	err = pvox.Verify(r)                          // and every hash that the record can prove
//	r, err = pvox.Seal(r, sign)                   // for a producer: fill those hashes in
//
// Each record is a declaration for package [schema], and is unchecked until it
// has been parsed or normalized. A refusal is a [*schema.Error].
//
// # Terms
//
// A PVOX file holds a model as voxels, in cubes of 8 by 8 by 8 called bricks.
// It may hold the model several times over, at coarser levels of detail, and may
// divide it into pieces called partitions. The file is cut into pages of 64 KiB,
// each with a hash of its own.
//
// A closure hash covers a group of other hashes, so that to sign one is to sign
// them all. A preimage is the bytes of which a hash is taken. An attestation is
// a host's signature on a hash. A gate is a check that a candidate must pass.
// A leaf is a model of one part, and an assembly places several leaves.
//
// # Records
//
// A [Request] says what is wanted. An [AssetManifest] and a [TechnicalProfile]
// describe the compiled file, and a [ProcessingManifest] ties them to a
// [CapabilityAssessment] for each capability, a [RegionInventory],
// [PhysicalEvidence], [FidelityEvidence] and the children of an assembly. A
// [Candidate] adds a [MatchAssessment], rights, views and [GateEvidence]. The
// requester's [Confirmation] approves one candidate, a [PromotionReceipt] records
// its publication, and a [Resolution] holds them all. An [EditJournal] records a
// later change to one placed copy, and an [EditChain] all of them.
//
// [Documents] lists the published JSON Schemas. [CanonicalJSON], [RootHeader]
// and [PreimageBytes] give the bytes behind every hash.
//
// # What Verify cannot prove
//
// Validation only compares the copies of a hash; [Verify] recomputes it. That
// shows a record to be consistent, not authentic. No token is verified, and
// anyone can compute a digest: only the host's own check of each [Attestation]
// shows who issued a record.
//
// A hash of something outside the record is taken on trust: the file, its pages,
// directory and root, the source, the views, a child's manifest, the runtime
// request profile, and any evidence hash but the renderer's and the physical
// evidence set's.
//
// No hash covers the levels of detail, page kinds and spatial keys; fidelity,
// compiler and structural evidence beyond their own evidence hash; processedAt;
// a confirmation beyond its id; a resolution's own fields; or the ids, requester,
// asset ref, match, provenance, rights and gates of a diagnostic candidate, which
// has no binding. Alone, a processing manifest also leaves its ids and required
// capabilities uncovered, and an asset manifest its bounds, geometry mode, section
// count, validation evidence hash and the ids in its artifact's URI.
//
// # Size
//
// Input above [schema.MaxSize] is refused unread. Below it, time and memory grow
// in proportion to the input.
package pvox
