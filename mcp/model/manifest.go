package model

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Manifest is the body of a manifest resource. Exactly one field is set.
type Manifest struct {
	// Vouched is JSON in a format of the host's own. Only its syntax is checked:
	// the host vouches that it is the one at the URI, and holds nothing private.
	Vouched json.RawMessage
}

// Body checks that m may be served at uri, and returns its JSON.
func (m Manifest) Body(_ contracts.ResourceURI) (json.RawMessage, error) {
	return schema.Normalize(m.Vouched)
}

func (r Record) isPVOX() bool { return r.PVOX }

func (r Record) body() (json.RawMessage, error) { return schema.Marshal(r.Output.Resolution) }
