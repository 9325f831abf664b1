package pvox

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Signer returns the producer's token for a digest in a domain. The token
// must be a valid [contracts.SignedToken].
type Signer func(domain Domain, digest contracts.Hash) (contracts.SignedToken, error)

// Seal returns a normalized copy of the record with every derivable hash, each
// copy of one and each [Attestation] filled in, so that it passes [Verify].
// It works from the bottom up, because tokens enter later hashes. It calls sign
// once for each attestation, and only after the rest of the record has been found
// valid; sign may be nil for a record that has none.
//
// Seal also derives what merely repeats the record: a candidate's request,
// admission and binding, the copies in render evidence and in a receipt, and the
// best candidate, of which only CandidateID need be set. A field in which someone
// names what they examined, such as the source hash in a rights decision, is
// filled in if it is empty and is otherwise only checked.
//
// Sealing vouches for the record, and points a confirmation in it at the new
// binding. Never seal a record that you did not build. A refusal is a
// [*schema.Error]. The first error or invalid token of sign ends the signing, and
// is wrapped.
func Seal[R Hashed](record R, sign Signer) (R, error) {
	return seal(record, sign, func(r *R, s *sealer) { any(r).(sealable).seal(s) })
}

// SealReceipt is like [Seal] for the promotion receipt of a resolution alone.
// The candidates keep their tokens and the confirmation is only checked, so what
// the requester approved stays as it was. The rest must already pass [Verify].
func SealReceipt(r Resolution, sign Signer) (Resolution, error) {
	return seal(r, sign, func(r *Resolution, s *sealer) {
		if !s.draft {
			var f schema.Faults
			r.verifyOffer(&f)
			s.err = f.Err()
		}
		r.sealReceipt(s)
	})
}

// seal runs fill twice. Hashes cover the normalized record, but only a record
// whose hashes agree can be normalized; so the first run uses stand-ins.
func seal[R any](record R, sign Signer, fill func(*R, *sealer)) (R, error) {
	fill(&record, &sealer{draft: true})
	record, err := schema.Normalize(record)
	if err != nil {
		return record, err
	}
	s := sealer{sign: sign}
	if fill(&record, &s); s.err != nil {
		var zero R
		return zero, s.err
	}
	return schema.Normalize(record)
}

// A sealable fills in its own hashes. It may be invalid, and shares its lists
// and pointers with the caller, so it copies them before it writes.
type sealable interface{ seal(*sealer) }

type sealer struct {
	draft    bool
	standIns int
	sign     Signer
	err      error
}

func (s *sealer) fill(hashes ...derived) {
	for _, d := range hashes {
		if s.draft {
			s.standIns++ // some hashes have to differ
			*d.hash = contracts.HashOf([]byte(string(d.domain) + strconv.Itoa(s.standIns)))
		} else {
			*d.hash = digest(d.inputs())
		}
		if d.attestation != nil {
			*d.attestation = Attestation{"sha256", d.domain, *d.hash, s.token(d.domain, *d.hash)}
		}
	}
}

func (s *sealer) token(domain Domain, hash contracts.Hash) contracts.SignedToken {
	if s.draft || s.err != nil {
		return contracts.SignedToken(hash)
	}
	if s.sign == nil {
		s.err = errors.New("pvox: the record has attestations, so it needs a Signer")
		return ""
	}
	token, err := s.sign(domain, hash)
	if err == nil {
		token, err = schema.Normalize(token) // now, or later digests would cover a bad one
	}
	if err != nil {
		s.err = fmt.Errorf("pvox: signing in %s: %w", domain.name(), err)
	}
	return token
}

// tidy normalizes a record that others are derived from. If it is invalid it
// stays as it is, for the validation of the whole to report.
func tidy[T any](record *T) {
	if normal, err := schema.Normalize(*record); err == nil {
		*record = normal
	}
}

func (r *Request) seal(s *sealer) {
	s.fill(r.hash())
	tidy(r)
}

func (m *MatchAssessment) seal(s *sealer) { s.fill(m.hash()) }
func (m *AssetManifest) seal(s *sealer)   { s.fill(m.hashes()...) }
func (v *RegionInventory) seal(s *sealer) { s.fill(v.hash()) }
func (j *EditJournal) seal(s *sealer)     { s.fill(j.hashes()...) }

func (p *PromotionReceipt) seal(s *sealer) {
	s.fill(p.hash())
	p.PublicationToken = p.PublicationHashAttestation.AttestationToken
}

func (m *ProcessingManifest) seal(s *sealer) {
	m.PhysicalProperties, m.Children = slices.Clone(m.PhysicalProperties), slices.Clone(m.Children)
	m.PVOX.seal(s)
	m.copies(filling)
	m.PhysicalRegionInventory.seal(s)
	m.copies(filling)
	s.fill(m.hashes()...)
}

func (c *Candidate) seal(s *sealer) {
	c.Request.seal(s)
	c.sealEvidence(s)
}

// sealEvidence seals a candidate whose request is sealed.
func (c *Candidate) sealEvidence(s *sealer) {
	c.manifestCopies(filling)
	c.ProcessingManifest.seal(s)
	c.evidenceCopies(filling)
	s.fill(c.hashes()...)
	c.gateCopies(filling)

	tidy(&c.Match) // for its assurance
	sortGates(&c.HardGates)
	c.BlockingReasonCodes = nil
	if c.blockers() != nil {
		c.AdmissionStatus, c.ConfirmationRequired, c.ConfirmationBinding, c.ConfirmationToken = AdmissionDiagnostic, false, nil, ""
		return
	}
	binding := new(ConfirmationBinding)
	binding.copies(filling, c)
	s.fill(binding.hash())
	c.AdmissionStatus, c.ConfirmationRequired = AdmissionConfirmable, true
	c.ConfirmationBinding, c.ConfirmationToken = binding, binding.BindingHashAttestation.AttestationToken
}

func (r *Resolution) seal(s *sealer) {
	r.CompatibilityState = ""
	r.Request.seal(s)
	r.Candidates = slices.Clone(r.Candidates)
	r.candidateCopies(filling)
	for i := range r.Candidates {
		r.Candidates[i].sealEvidence(s)
	}
	if r.BestCandidate == nil {
		return
	}
	r.BestCandidate = new(*r.BestCandidate)
	r.bestCopy(filling)
	if r.Confirmation != nil && r.BestCandidate.ConfirmationBinding != nil {
		r.Confirmation = new(*r.Confirmation)
		r.Confirmation.copies(filling, r.BestCandidate)
	}
	r.sealReceipt(s)
}

func (r *Resolution) sealReceipt(s *sealer) {
	r.CompatibilityState = ""
	if r.PromotionReceipt == nil || r.BestCandidate == nil || r.Confirmation == nil || r.FinalAssetRef == nil {
		return // there is none, or validation will say what it lacks
	}
	r.PromotionReceipt = new(*r.PromotionReceipt)
	r.PromotionReceipt.copies(filling, r)
	r.PromotionReceipt.seal(s)
}

func (c *EditChain) seal(s *sealer) {
	c.BaseManifest.seal(s)
	if len(c.Journals) == 0 {
		return
	}
	c.Journals = slices.Clone(c.Journals)
	c.replay(func(i int, before *PlacementState) {
		c.Journals[i].copies(filling, &c.BaseManifest, before)
		c.Journals[i].seal(s)
	})
}
