package pvox

import (
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Hashed is the set of records that hold a hash which can be derived from the
// record itself.
type Hashed interface {
	Request | MatchAssessment | AssetManifest | RegionInventory | ProcessingManifest |
		Candidate | PromotionReceipt | Resolution | EditJournal | EditChain
}

// Verify validates a record and then recomputes every derivable hash in it,
// nested records included. A refusal is a [*schema.Error], in which a false
// hash has its own path and [schema.CodeMismatch].
//
// Verify shows that a record is consistent, not that it is authentic: anyone can
// compute a digest, and no token is verified. Nor does it check a hash of
// something outside the record, such as the file, its pages or the images, or a
// field that no hash covers. The package overview lists both.
func Verify[R Hashed](record R) error {
	record, err := schema.Normalize(record)
	if err != nil {
		return err
	}
	return verify(any(&record).(verifiable))
}

// A verifiable is a normalized record with hashes to recompute. Validation has
// tied every copy to its original, so only the originals are visited.
type verifiable interface{ verify(*schema.Faults) }

func verify(record verifiable) error {
	var f schema.Faults
	record.verify(&f)
	return f.Err()
}

func verifyHashes(f *schema.Faults, hashes ...derived) {
	for _, d := range hashes {
		if *d.hash != digest(d.inputs()) {
			f.Equal(false, d.path, "the digest of what it covers in the domain "+d.domain.name())
		}
	}
}

func verifyIn(f *schema.Faults, path string, record verifiable) {
	f.In(path, func() { record.verify(f) })
}

func (r *Request) verify(f *schema.Faults)             { verifyHashes(f, r.hash()) }
func (m *MatchAssessment) verify(f *schema.Faults)     { verifyHashes(f, m.hash()) }
func (m *AssetManifest) verify(f *schema.Faults)       { verifyHashes(f, m.hashes()...) }
func (v *RegionInventory) verify(f *schema.Faults)     { verifyHashes(f, v.hash()) }
func (b *ConfirmationBinding) verify(f *schema.Faults) { verifyHashes(f, b.hash()) }
func (p *PromotionReceipt) verify(f *schema.Faults)    { verifyHashes(f, p.hash()) }
func (j *EditJournal) verify(f *schema.Faults)         { verifyHashes(f, j.hashes()...) }

func (m *ProcessingManifest) verify(f *schema.Faults) {
	verifyIn(f, "/pvox", &m.PVOX)
	verifyIn(f, "/physicalRegionInventory", &m.PhysicalRegionInventory)
	verifyHashes(f, m.hashes()...)
}

func (c *Candidate) verify(f *schema.Faults) {
	verifyIn(f, "/request", &c.Request)
	c.verifyEvidence(f)
}

// verifyEvidence verifies all but the request, which a resolution has too.
func (c *Candidate) verifyEvidence(f *schema.Faults) {
	verifyIn(f, "/processingManifest", &c.ProcessingManifest)
	verifyHashes(f, c.hashes()...)
	if c.ConfirmationBinding != nil {
		verifyIn(f, "/confirmationBinding", c.ConfirmationBinding)
	}
}

func (r *Resolution) verify(f *schema.Faults) {
	r.verifyOffer(f)
	if r.PromotionReceipt != nil {
		verifyIn(f, "/promotionReceipt", r.PromotionReceipt)
	}
}

// verifyOffer verifies the request and the candidates.
func (r *Resolution) verifyOffer(f *schema.Faults) {
	verifyIn(f, "/request", &r.Request)
	for i := range r.Candidates {
		f.InItem("/candidates", i, func() { r.Candidates[i].verifyEvidence(f) })
	}
}

func (c *EditChain) verify(f *schema.Faults) {
	verifyIn(f, "/baseManifest", &c.BaseManifest)
	for i := range c.Journals {
		f.InItem("/journals", i, func() { c.Journals[i].verify(f) })
	}
}

func (x *confirmationInContext) verify(f *schema.Faults) { verifyIn(f, "/candidate", &x.Candidate) }

func (x *journalInContext) verify(f *schema.Faults) {
	verifyIn(f, "/baseManifest", &x.BaseManifest)
	verifyIn(f, "/journal", &x.Journal)
}
