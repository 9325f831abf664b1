package modeltest

import (
	"github.com/assetmcp/assetmcp/internal/suite"
)

// checks lists last the ones that change the catalogue, its index or the clock.
func checks() []suite.Check[*probe] {
	return []suite.Check[*probe]{{
		Name: "confirmation",
		Rule: "a confirmed candidate that was shown in four readable views becomes a promoted version, with a manifest and views",
		Cure: "keep the originals that the review names; in Confirm, promote the candidate and store the resolution as completed",
		Run:  checkConfirmation,
	}, {
		Name: "four-views",
		Rule: "a review shows its model from four directions, and the originals that are served are the ones that it names",
		Cure: "render each direction, and look an original up by the URI's view; give the scenario a model that is not a plain sphere",
		Run:  checkFourViews,
	}, {
		Name: "ownership",
		Rule: "a resolution belongs to the requester who started it, through every revision, and is missing to anyone else",
		Cure: "store call.Requester in Resolve and return it as Record.Owner; share no resolution; return model.ErrNotFound for an unknown id",
		Run:  checkOwnership,
	}, {
		Name: "staged-files",
		Rule: "a candidate's files are served only under the resolution that offered it",
		Cure: "look a staged file up by both the resolution id and the candidate id of the URI",
		Run:  checkStagedFilesStayPut,
	}, {
		Name: "ranker-kept",
		Rule: "a record has the rankerId of its request, through every revision, so that the registry can refuse another ranker's work",
		Cure: "store the whole request in Resolve, carry it over in Retry, and return it as Record.Request",
		Run:  checkRankerKept,
	}, {
		Name: "hard-constraints",
		Rule: "no match and no candidate misses a hard constraint of the request",
		Cure: "pass every model, an imported one too, through contracts.Evaluate before offering it",
		Run:  checkHardConstraints,
	}, {
		Name: "request-kept",
		Rule: "every revision has the hard constraints and the exclusions of the first",
		Cure: "in Retry, start from the stored request, and return it whole as Record.Request",
		Run:  checkRequestKept,
	}, {
		Name: "exclusions",
		Rule: "a model that the request's exclusions describe is neither found nor offered",
		Cure: "give the request's Exclusions to the ranker, in Search, Resolve and Retry",
		Run:  checkExclusions,
	}, {
		Name: "answers",
		Rule: "the answers of a retry decide what the next revision offers",
		Cure: "give RefinementAnswers to the ranker, together with the query",
		Run:  checkAnswers,
	}, {
		Name: "excluded-candidate",
		Rule: "a model that a retry has excluded is not offered by any later revision, under any id",
		Cure: "remember the content hash behind each excluded candidate id, and carry those from revision to revision",
		Run:  checkExcludedCandidate,
	}, {
		Name: "immutable-revisions",
		Rule: "what a revision showed stays readable and unchanged after a retry",
		Cure: "give each revision's candidate an id and files of its own, and neither overwrite nor delete the earlier ones",
		Run:  checkImmutableRevisions,
	}, {
		Name: "stale-write",
		Rule: "Confirm, Retry and Cancel write nothing unless the resolution is still as it was seen",
		Cure: "compare the stored resolution's Seen with the argument, all of it, and return model.ErrChanged if they differ",
		Run:  checkStaleWrite,
	}, {
		Name: "swapped-candidate",
		Rule: "a candidate that took the place of the one that was shown is not promoted",
		Cure: "in Confirm, compare the revision, candidate id, content hash and token too, not only the state",
		Run:  checkSwappedCandidate,
	}, {
		Name: "racing-confirm-and-cancel",
		Rule: "of confirms and cancels that race, exactly one wins, and the resolution ends as the winner left it",
		Cure: "compare and write in one atomic step, such as an UPDATE whose WHERE clause holds all of Seen",
		Run:  checkRace,
	}, {
		Name: "cancel-is-final",
		Rule: "a cancelled resolution stays cancelled, whatever work was under way",
		Cure: "make each write of a worker conditional on the state that it read",
		Run:  checkCancelIsFinal,
	}, {
		Name: "forged-token",
		Rule: "a backend that signs its tokens confirms nothing with a token that it did not sign",
		Cure: "in Confirm, pass the input's token to review.Signer.Verify, and refuse if that fails",
		Run:  checkForgedToken,
	}, {
		Name: "recovery",
		Rule: "each write can be found by its operation id, so that a call whose answer was lost can be settled",
		Cure: "store call.Operation and the output in the same step as the write, and keep those of earlier writes",
		Run:  checkRecovery,
	}, {
		Name: "promoted-only",
		Rule: "only promoted versions are found by a search or read from the catalogue",
		Cure: "filter the index by promotion, and answer Promoted for the exact version, not for the asset",
		Run:  checkPromotedOnly,
	}, {
		Name: "attestation",
		Rule: "an attached file is not promoted on its rights attestation alone",
		Cure: "stage the file, and add it to the catalogue and its index only in Confirm",
		Run:  checkAttestation,
	}, {
		Name: "pvox-marked",
		Rule: "a record whose candidate is an imported file says that it is PVOX, so that the PVOX flag guards its confirmation",
		Cure: "set Record.PVOX or Record.V2 in every revision that offers such a candidate",
		Run:  checkPVOXMarked,
	}, {
		Name: "failed-download",
		Rule: "a failed download leaves the idempotency key free for a call with a fresh URL",
		Cure: "download before storing anything and before Call.BeginWrite, and turn the error into an *mcp.Error that refuses",
		Run:  checkFailedDownload,
	}, {
		Name: "publishing",
		Rule: "a confirmed attachment is in the catalogue, with its manifest and views, by the time it is completed, and a search then finds it",
		Cure: "publish and index the version first, and only then store the resolution as completed",
		Run:  checkPublishing,
	}, {
		Name: "rebuild",
		Rule: "a rebuild of the index is accepted, and a search afterwards finds what it found before",
		Cure: "start the rebuild and return its state; index every promoted version",
		Run:  checkRebuild,
	}, {
		Name: "expired-token",
		Rule: "an expired token confirms nothing",
		Cure: "in Confirm, pass the input's token and the present time to review.Signer.Verify, and refuse if that fails",
		Run:  checkExpiredToken,
	}}
}
