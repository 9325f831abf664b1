package review_test

import (
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/review"
)

func ExampleNewEnvelope() {
	found, _ := mcptest.SearchOutput()
	match := found.Matches[0]
	previews, originals := four(black(512)), four(black(1024)) // from the host's renderer

	envelope, err := review.NewEnvelope(match.Subject(), match.Evidence, previews, originals)
	fmt.Println(envelope.Views[2].Original.URI, err)

	previews[3] = previews[3][:60]
	fmt.Println(envelope.CheckPreviews(previews, nil))
	// Output:
	// mcp://models/catalog/walnut-bookcase/versions/1.0.0/views/top/original <nil>
	// /3 must be a PNG file that is whole, up to its IEND chunk (format)
}

func ExampleSigner() {
	signer, _ := review.NewSigner(newKey, oldKey)
	shown := review.Claims{Requester: "user|4471", ResolutionID: "res-1", CandidateID: "cand-1", Originals: four(black(1024)).Hashes()}
	token := signer.Sign(shown, time.Now().Add(time.Hour))
	fmt.Println(signer.Verify(token, shown, time.Now()))

	shown.CandidateID = "cand-2"
	fmt.Println(signer.Verify(token, shown, time.Now()))
	// Output:
	// <nil>
	// review: the confirmation token is not one that was issued for these claims
}
