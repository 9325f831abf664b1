// Package review holds the evidence for a candidate model and the four pictures
// by which a person approves it.
//
//	envelope, err := review.NewEnvelope(subject, evidence, previews, originals)
//	err = envelope.CheckPreviews(previews, nil)
//
// [NewEnvelope] checks the images and computes their hashes and URIs, so that a
// host never does. [Envelope.CheckPreviews] shows that four PNGs are the ones
// that it describes. A [Signer] issues tokens that tie a confirmation to them.
//
// [Evidence] ties three identities together: the hash of the source that was
// scanned and licensed, the hash of the asset that was scored, and the hash of
// the processing closure that was validated and reviewed. The closure is the asset
// with all the parts that it is made of; for a single model, it is just the asset.
//
// These records are what tools show of the fuller ones in package contracts;
// [AssessmentOf], [ProvenanceOf], [RightsOf] and [AssetOf] convert. Nothing in
// them is trimmed or corrected: a wrong value is refused.
package review
