package pvox_test

import (
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// hexBytes is how the vectors spell bytes.
type hexBytes string

func (hexBytes) Constraint() schema.Constraint {
	return schema.String{Match: schema.Pattern{Expr: `^(?:[0-9a-f][0-9a-f])*$`}}
}

func (h hexBytes) bytes() []byte {
	b, _ := hex.DecodeString(string(h))
	return b
}

func headerOp(t *testing.T, input []byte) ([]byte, error) {
	type stored struct {
		Bytes hexBytes `json:"bytes"`
	}
	return conformance.Function(func(in struct {
		Fields *pvox.RootHeader `json:"fields,omitzero"`
		Bytes  *hexBytes        `json:"bytes,omitzero"`
	}) (stored, error) {
		if in.Bytes != nil {
			header, err := pvox.ParseRootHeader(in.Bytes.bytes())
			if err != nil {
				return stored{}, err
			}
			in.Fields = &header
		}
		data, err := in.Fields.MarshalBinary()
		return stored{hexBytes(hex.EncodeToString(data))}, err
	})(t, input)
}

func hashOp(t *testing.T, input []byte) ([]byte, error) {
	var in struct {
		Domain string
		Args   json.RawMessage
	}
	require.NoError(t, json.Unmarshal(input, &in))
	preimage, err := preimageOf(pvox.Domain("PVOX-"+in.Domain+"-V1\x00"), in.Args)
	if err != nil {
		return nil, err
	}
	output := map[string]any{"sha256": contracts.HashOf(preimage), "length": len(preimage)}
	if len(preimage) <= 512 {
		output["preimage"] = hex.EncodeToString(preimage)
	}
	return json.Marshal(output)
}

func preimageOf(domain pvox.Domain, args []byte) ([]byte, error) {
	switch domain {
	case pvox.DomainSection:
		return converted(args, func(in struct {
			Type    uint32   `json:"sectionType"`
			Version uint16   `json:"sectionVersion"`
			Bytes   hexBytes `json:"bytes"`
		}) (pvox.SectionPreimage, error) {
			return pvox.SectionPreimage{SectionType: in.Type, SectionVersion: in.Version, Bytes: in.Bytes.bytes()}, nil
		})
	case pvox.DomainDirectory:
		return converted(args, func(in struct {
			Count int      `json:"entryCount"`
			Bytes hexBytes `json:"bytes"`
		}) (pvox.DirectoryPreimage, error) {
			return pvox.DirectoryPreimage{EntryCount: in.Count, Bytes: in.Bytes.bytes()}, nil
		})
	case pvox.DomainRoot:
		return converted(args, func(in struct {
			Header   hexBytes           `json:"header"`
			Sections []pvox.SectionHash `json:"sections"`
		}) (pvox.RootPreimage, error) {
			header, err := pvox.ParseRootHeader(in.Header.bytes())
			return pvox.RootPreimage{Header: header, Sections: in.Sections}, err
		})
	case pvox.DomainPageSet:
		return direct[pvox.PageSetPreimage](args)
	case pvox.DomainBinaryClosure:
		return direct[pvox.BinaryClosurePreimage](args)
	case pvox.DomainCapabilitySet:
		return direct[pvox.CapabilitySetPreimage](args)
	case pvox.DomainPhysicalInventory:
		return direct[pvox.InventoryPreimage](args)
	case pvox.DomainPhysicalEvidence:
		return direct[pvox.PhysicalEvidencePreimage](args)
	case pvox.DomainProcessingClosure:
		return direct[pvox.ProcessingClosurePreimage](args)
	case pvox.DomainAssemblyClosure:
		return direct[pvox.AssemblyClosurePreimage](args)
	case pvox.DomainEvaluationClosure:
		return direct[pvox.EvaluationClosurePreimage](args)
	case pvox.DomainEditOverlayRoot:
		return direct[pvox.OverlayRootPreimage](args)
	}
	return converted(args, func(in struct {
		Value json.RawMessage `json:"value"`
	}) (pvox.RecordPreimage, error) {
		return pvox.RecordPreimage{Domain: domain, Value: in.Value}, nil
	})
}

func direct[P pvox.Preimage](args []byte) ([]byte, error) {
	return converted(args, func(p P) (P, error) { return p, nil })
}

func converted[In any, P pvox.Preimage](args []byte, convert func(In) (P, error)) ([]byte, error) {
	in, err := schema.Parse[In](args)
	if err != nil {
		return nil, err
	}
	p, err := convert(in)
	if err != nil {
		return nil, err
	}
	return pvox.PreimageBytes(p)
}
