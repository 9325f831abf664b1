package ranker

import (
	"cmp"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Selection is the ranker that served a request, or the reason that none did.
// Exactly one field is set.
type Selection struct {
	schema.Union `discriminator:"status"`
	Selected     *Selected
	Unavailable  *Unavailable
}

// MarshalJSON writes the alternative that is set.
func (s Selection) MarshalJSON() ([]byte, error) { return schema.Marshal(s) }

// UnmarshalJSON reads the alternative that the status names, unchecked.
func (s *Selection) UnmarshalJSON(data []byte) error { return schema.UnmarshalUnion(data, s) }

// Selected is a ranker that is ready.
type Selected struct {
	// Status, Ready and Substituted are always "selected", true and false.
	Status string `json:"status" const:"selected"`
	Mode   Mode   `json:"selectionMode" description:"Whether the request named this ranker or left the choice to the server."`
	Identity
	Ready       bool `json:"ready" enum:"true"`
	Substituted bool `json:"substituted" const:"false"`
}

// Unavailable says why the ranker that was asked for cannot be used.
type Unavailable struct {
	// Status and Substituted are always "unavailable" and false.
	Status            string               `json:"status" const:"unavailable"`
	RequestedRankerID contracts.ID         `json:"requestedRankerId"`
	ReasonCode        contracts.ReasonCode `json:"reasonCode"`
	Substituted       bool                 `json:"substituted" const:"false"`
}

// ReasonNotRegistered is the reason code for an id that no ranker has.
const ReasonNotRegistered contracts.ReasonCode = "ranker-not-registered"

// A Mode says who chose a ranker.
type Mode string

// The modes of selection.
const (
	ModeCallerExact Mode = "caller-exact"
	ModeDefault     Mode = "default"
)

// Constraint implements [schema.Constrained].
func (Mode) Constraint() schema.Constraint { return schema.Enum(ModeCallerExact, ModeDefault) }

// Select looks for exactly the ranker with the given id.
//
// It checks all the rankers, whichever is asked for; their ids must differ.
// A refusal is a [*schema.Error] with paths under /requestedRankerId and /rankers.
func Select(id contracts.ID, rankers []Descriptor) (Selection, error) {
	in, err := schema.Normalize(struct {
		ID      contracts.ID `json:"requestedRankerId"`
		Rankers Descriptors  `json:"rankers" uniqueBy:"rankerId"`
	}{id, rankers})
	if err != nil {
		return Selection{}, err
	}
	var s Selection
	switch i := slices.IndexFunc(in.Rankers, func(d Descriptor) bool { return d.ID == id }); {
	case i < 0:
		s.Unavailable = &Unavailable{RequestedRankerID: id, ReasonCode: ReasonNotRegistered}
	case !in.Rankers[i].Ready:
		s.Unavailable = &Unavailable{RequestedRankerID: id, ReasonCode: in.Rankers[i].UnavailabilityReasonCode}
	default:
		s.Selected = &Selected{Mode: ModeCallerExact, Identity: in.Rankers[i].Identity, Ready: true}
	}
	return schema.Normalize(s)
}

// SelectFor is like [Select] for the ranker that a normalized request names.
// Only if it names none is the host's default selected, in [ModeDefault].
func SelectFor(request contracts.RequestSpec, defaultID contracts.ID, rankers []Descriptor) (Selection, error) {
	s, err := Select(cmp.Or(contracts.ID(request.RankerID), defaultID), rankers)
	if s.Selected != nil && request.RankerID == "" {
		s.Selected.Mode = ModeDefault
	}
	return s, err
}
