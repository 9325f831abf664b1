package pvox

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// Preimage is the set of types that hold the inputs of one hash.
//
// [Seal] and [Verify] build the preimages of records. The types are for a
// compiler that hashes a file, and for comparing bytes with another
// implementation, so they take more than records do: any text as an id, and any
// object as a JSON part.
type Preimage interface {
	SectionPreimage | DirectoryPreimage | RootPreimage | PageSetPreimage | BinaryClosurePreimage |
		CapabilitySetPreimage | InventoryPreimage | PhysicalEvidencePreimage | ProcessingClosurePreimage |
		AssemblyClosurePreimage | EvaluationClosurePreimage | OverlayRootPreimage | RecordPreimage

	preimage
}

type preimage interface {
	domain() Domain
	write(*frame)
}

// PreimageBytes checks p and returns the bytes whose SHA-256 is the hash: see
// [contracts.HashOf]. Nothing is sorted for the caller. A refusal is a
// [*schema.Error].
func PreimageBytes[P Preimage](p P) ([]byte, error) {
	p, err := schema.Normalize(p)
	if err != nil {
		return nil, err
	}
	return frameOf(p).bytes, nil
}

// digest returns the hash of a preimage that was taken from a valid record.
func digest(p preimage) contracts.Hash { return contracts.HashOf(frameOf(p).bytes) }

// A frame lays out the parts of a valid preimage: little-endian, with no padding.
type frame struct{ bytes []byte }

func frameOf(p preimage) *frame {
	w := &frame{[]byte(p.domain())}
	p.write(w)
	return w
}

func (w *frame) raw(b []byte) { w.bytes = append(w.bytes, b...) }
func (w *frame) u16(n uint16) { w.bytes = binary.LittleEndian.AppendUint16(w.bytes, n) }
func (w *frame) u32(n uint32) { w.bytes = binary.LittleEndian.AppendUint32(w.bytes, n) }
func (w *frame) u64(n uint64) { w.bytes = binary.LittleEndian.AppendUint64(w.bytes, n) }
func (w *frame) count(n int)  { w.u32(uint32(n)) }

func (w *frame) hashes(hashes ...contracts.Hash) {
	for _, h := range hashes {
		raw := rawHash(h)
		w.raw(raw[:])
	}
}

func (w *frame) text(s string) {
	w.count(len(s))
	w.bytes = append(w.bytes, s...)
}

// json writes a value in canonical form, less the top-level members named.
func (w *frame) json(value json.RawMessage, without ...string) {
	canonical := canonicalWithout(bytes.Clone(value), without)
	w.count(len(canonical))
	w.raw(canonical)
}

func (w *frame) jsonList(values []json.RawMessage) {
	w.count(len(values))
	for _, v := range values {
		w.json(v)
	}
}

// checkObject checks that a JSON part is an object with a canonical form.
func checkObject(f *schema.Faults, value json.RawMessage) {
	_, err := CanonicalJSON(value)
	f.Include("", err)
	f.Check(jsonx.Value(value).Kind() == '{', "", schema.CodeType, "must be an object")
}

// A RecordPreimage is the preimage of a whole JSON object, less the members that
// hold its own hash and attestations. It serves [DomainRequestSemanticProfile],
// [DomainRuntimeRequestProfile], [DomainRenderEvidence],
// [DomainConfirmationBinding], [DomainEditJournal] and [DomainPublication].
type RecordPreimage struct {
	// Domain says which kind of hash this is, and so which members are left out.
	Domain Domain `json:"domain"`

	// Value is the record as a JSON object, in any spelling.
	Value json.RawMessage `json:"value"`
}

// unhashedMembers returns nil for a domain that does not hash a whole object.
func unhashedMembers(d Domain) []string {
	switch d {
	case DomainRequestSemanticProfile:
		return []string{"requestSemanticProfileHash"}
	case DomainRuntimeRequestProfile:
		return []string{"runtimeRequestProfileHash"}
	case DomainRenderEvidence:
		return []string{"evidenceHash", "evidenceHashAttestation"}
	case DomainConfirmationBinding:
		return []string{"bindingHash", "bindingHashAttestation"}
	case DomainEditJournal:
		return []string{"journalHash", "journalHashAttestation", "resultingRootHashAttestation"}
	case DomainPublication:
		return []string{"publicationHash", "publicationHashAttestation", "publicationToken"}
	}
	return nil
}

// Rules implements [schema.Ruler].
func (p *RecordPreimage) Rules(f *schema.Faults) {
	f.Check(unhashedMembers(p.Domain) != nil, "/domain", schema.CodeEnum, "must be a domain that hashes a whole object")
	f.In("/value", func() { checkObject(f, p.Value) })
}

func (p RecordPreimage) domain() Domain { return p.Domain }
func (p RecordPreimage) write(w *frame) { w.json(p.Value, unhashedMembers(p.Domain)...) }

// A profileText is the preimage of a semantic profile that is already text.
type profileText Text

func (profileText) domain() Domain   { return DomainRequestSemanticProfile }
func (p profileText) write(w *frame) { w.text(string(p)) }
