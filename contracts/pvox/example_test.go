package pvox_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func Example() {
	data, _ := schema.Marshal(mcptest.PVOXResolution(pvox.StateVoxelizing))

	r, err := schema.Parse[pvox.Resolution](data) // every rule of the contract
	if err == nil {
		err = pvox.Verify(r) // and every hash that the record can prove
	}
	fmt.Println(r.State, r.CompatibilityState, err)
	// Output: voxelizing processing <nil>
}

func ExampleVerify() {
	m := mcptest.PVOXResolution(pvox.StateRendering).BestCandidate.ProcessingManifest
	m.PhysicalProperties[0].Value = 7200

	_, err := schema.Normalize(m)
	fmt.Println(err)
	fmt.Println(pvox.Verify(m))
	// Output:
	// <nil>
	// /physicalEvidenceHash must equal the digest of what it covers in the domain PVOX-PHYSICAL-EVIDENCE-V1 (mismatch)
}

func ExampleSeal() {
	key := []byte("a secret that only the producer has")
	candidate := mcptest.PVOXResolution(pvox.StateRendering).Candidates[0]
	candidate.Rights.Status = contracts.RightsQuarantined

	sign := func(domain pvox.Domain, digest contracts.Hash) (contracts.SignedToken, error) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(string(domain) + string(digest)))
		return contracts.SignedToken(base64.RawURLEncoding.EncodeToString(mac.Sum(nil))), nil
	}
	candidate, err := pvox.Seal(candidate, sign)

	fmt.Println(candidate.AdmissionStatus, candidate.BlockingReasonCodes, err)
	// Output: diagnostic [rights:quarantined] <nil>
}

func ExampleCheckConfirmation() {
	r := mcptest.PVOXResolution(pvox.StatePromoting)
	confirmation := *r.Confirmation
	confirmation.ConfirmedBy = "a-colleague"

	_, err := pvox.CheckConfirmation(confirmation, *r.BestCandidate, r.ResolutionID)
	fmt.Println(err)
	// Output: /confirmation/confirmedBy must equal the candidate's requesterId (mismatch)
}

func ExampleCanonicalJSON() {
	canonical, err := pvox.CanonicalJSON([]byte(`{"b": [1.0, 5e-7], "a": "\u00e9<"}`))
	fmt.Println(string(canonical), err)
	// Output: {"a":"é<","b":[1,5e-7]} <nil>
}

func ExamplePreimageBytes() {
	payload := make([]byte, 128)

	preimage, err := pvox.PreimageBytes(pvox.SectionPreimage{
		SectionType: pvox.Section{Name: "PART"}.Type(), SectionVersion: pvox.SectionVersion, Bytes: payload,
	})
	hash := contracts.HashOf(preimage)

	fmt.Printf("%q %d %v\n", preimage[:22], len(hash), err)
	// Output: "PVOX-SECTION-V1\x00PART\x01\x00" 64 <nil>
}

func ExampleDocuments() {
	for _, d := range pvox.Documents()[:2] {
		fmt.Println(d.FileName, d.Schema().Title)
	}
	// Output:
	// modelRequestSpecV2.schema.json ModelRequestSpecV2
	// pvoxAssetManifest.schema.json PvoxAssetManifestV1
}
