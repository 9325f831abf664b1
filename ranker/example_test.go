package ranker_test

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/ranker"
)

var rankers = []ranker.Descriptor{{
	Identity: ranker.Identity{
		ID: "silhouette", EvidenceMode: contracts.EvidenceVision, AssuranceCeiling: contracts.AssuranceHigh,
		ImplementationVersion: "3.1.0", CalibrationID: "interiors", CalibrationVersion: "2026.03",
	},
	Ready: true,
}}

func ExampleSelect() {
	selection, err := ranker.Select("Silhouette", rankers)
	fmt.Println(selection.Selected, selection.Unavailable.ReasonCode, err)
	// Output: <nil> ranker-not-registered <nil>
}

func ExampleSelectFor() {
	selection, _ := ranker.SelectFor(contracts.RequestSpec{}, "silhouette", rankers)
	fmt.Println(selection.Selected.ID, selection.Selected.Mode)

	selection, _ = ranker.SelectFor(contracts.RequestSpec{RankerID: "silhouette"}, "silhouette", rankers)
	fmt.Println(selection.Selected.ID, selection.Selected.Mode)

	selection, _ = ranker.SelectFor(contracts.RequestSpec{RankerID: "retired"}, "silhouette", rankers)
	fmt.Println(selection.Unavailable.RequestedRankerID, selection.Unavailable.Status)
	// Output:
	// silhouette default
	// silhouette caller-exact
	// retired unavailable
}
