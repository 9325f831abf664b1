package pvox

import (
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Domain starts the preimage of one kind of hash, so that no hash can pass
// for another kind. Its final NUL is part of the JSON string too.
type Domain string

// The hash domains.
const (
	DomainSection                Domain = "PVOX-SECTION-V1\x00"
	DomainDirectory              Domain = "PVOX-DIRECTORY-V1\x00"
	DomainPageSet                Domain = "PVOX-PAGESET-V1\x00"
	DomainRoot                   Domain = "PVOX-ROOT-V1\x00"
	DomainBinaryClosure          Domain = "PVOX-BINARY-CLOSURE-V1\x00"
	DomainRequestSemanticProfile Domain = "PVOX-REQUEST-SEMANTIC-PROFILE-V1\x00"
	DomainRuntimeRequestProfile  Domain = "PVOX-RUNTIME-REQUEST-PROFILE-V1\x00"
	DomainCapabilitySet          Domain = "PVOX-CAPABILITY-SET-V1\x00"
	DomainPhysicalInventory      Domain = "PVOX-PHYSICAL-INVENTORY-V1\x00"
	DomainPhysicalEvidence       Domain = "PVOX-PHYSICAL-EVIDENCE-V1\x00"
	DomainRenderEvidence         Domain = "PVOX-RENDER-EVIDENCE-V1\x00"
	DomainEvaluationClosure      Domain = "PVOX-EVALUATION-CLOSURE-V1\x00"
	DomainProcessingClosure      Domain = "PVOX-PROCESSING-CLOSURE-V1\x00"
	DomainAssemblyClosure        Domain = "PVOX-ASSEMBLY-CLOSURE-V1\x00"
	DomainConfirmationBinding    Domain = "PVOX-CONFIRMATION-BINDING-V1\x00"
	DomainEditOverlayRoot        Domain = "PVOX-EDIT-OVERLAY-ROOT-V1\x00"
	DomainEditJournal            Domain = "PVOX-EDIT-JOURNAL-V1\x00"
	DomainPublication            Domain = "PVOX-PUBLICATION-V1\x00"
)

func (d Domain) name() string { return strings.TrimSuffix(string(d), "\x00") }

// ZeroHash stands for "none" in an edit journal. Elsewhere it is an ordinary hash.
const ZeroHash contracts.Hash = "0000000000000000000000000000000000000000000000000000000000000000"

// An Attestation is its issuer's signature on the hash that stands beside it.
// This package never verifies the token.
type Attestation struct {
	// Algorithm is the hash function of Digest, not the algorithm of the signature.
	Algorithm string `json:"algorithm" const:"sha256"`

	// Domain says which kind of hash was signed, so that one kind cannot pass for
	// another.
	Domain Domain `json:"domain"`

	// Digest repeats the hash that was signed.
	Digest contracts.Hash `json:"digest"`

	// AttestationToken is the signature, in whatever form the host issues and
	// checks.
	AttestationToken contracts.SignedToken `json:"attestationToken"`
}

// inDomain says which domain the attestation at path has.
func inDomain(path string, domain Domain) schema.Condition { return schema.Is(path+"/domain", domain) }

// check ties the attestation at path to its hash.
func (a *Attestation) check(f *schema.Faults, path string, hash contracts.Hash) {
	f.In(path, func() { f.Equal(a.Digest == hash, "/digest", "the hash that it attests") })
}
