package contracts_test

import (
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

func ExampleRequestSpec() {
	spec, err := schema.Parse[contracts.RequestSpec]([]byte(`{
		"query": "  oak   dining chair ", "revision": 0, "locale": "EN-uk",
		"hardConstraints": {"maxBytes": 5e6}
	}`))
	fmt.Printf("%q %s %d %v\n", spec.Query, spec.Locale, spec.HardConstraints.MaxTextureBytes, err)
	// Output: "oak dining chair" en-GB 5000000 <nil>
}

func ExampleEvaluate() {
	bounds := contracts.Bounds{Min: [3]float64{-0.25, 0, -0.25}, Max: [3]float64{0.25, 0.9, 0.25}}
	chair := contracts.TechnicalProfile{
		Bounds: bounds, Dimensions: bounds.Dimensions(),
		TriangleCount: 12_000, ByteLength: 900_000, LODCount: 1, PartitionCount: 1, PartitionCellMetres: 4,
	}
	fmt.Println(contracts.Evaluate(contracts.RequestSpec{
		Query:           "chair",
		HardConstraints: contracts.HardConstraints{MaxTriangles: 5000, Collision: contracts.PolicyRequired},
	}, chair))
	// Output: {false [triangle-budget-exceeded collision-policy-failed]} <nil>
}

func ExampleAssuranceFactors_Assurance() {
	fmt.Println(contracts.AssuranceFactors{
		Score: 0.9, HardConstraintPass: true,
		EvidenceMode: contracts.EvidenceTextOnly, AssuranceCeiling: contracts.AssuranceLow,
	}.Assurance())
	// Output: low <nil>
}

func ExampleDownloadURL() {
	u := contracts.NewDownloadURL("https://files.example.com/7c1f?signature=c2VjcmV0")
	fmt.Printf("%v %#v\n", u, u)
	fmt.Println(u.Scrub("Get " + u.Reveal() + " timed out"))
	// Output:
	// [redacted] [redacted]
	// Get [redacted] timed out
}

func ExampleParseResourceURI() {
	uri, err := contracts.ParseResourceURI("mcp://models/catalog/oak-chair/versions/1.0.0/manifest")
	fmt.Println(uri.Template == contracts.CatalogManifestTemplate, uri.AssetID, uri.Version, err)

	uri.Version = "latest"
	_, err = contracts.ParseResourceURI(uri.String())
	fmt.Println(err)
	// Output:
	// true oak-chair 1.0.0 <nil>
	// /version must be an exact version, not an alias that moves (pattern)
}

func ExampleTimestampOf() {
	stamp := contracts.TimestampOf(time.Date(2026, time.March, 4, 11, 0, 0, 5e8, time.FixedZone("", 3600)))
	fmt.Println(stamp, stamp.Time().Hour())
	// Output: 2026-03-04T10:00:00.500Z 10
}

func ExampleNewAssetRef() {
	ref, err := schema.Normalize(contracts.NewAssetRef("oak-chair", "1.0.0", contracts.KindLeaf, contracts.HashOf([]byte("glTF"))))
	fmt.Println(ref.RuntimeManifestURI, err)
	// Output: mcp://models/catalog/oak-chair/versions/1.0.0/manifest <nil>
}
