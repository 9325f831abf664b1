package review

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Envelope is the review of one model: its evidence and its four views.
type Envelope struct {
	ContractVersion contracts.ContractVersion `json:"contractVersion"`
	Subject         Subject                   `json:"subject" description:"The model that the images show."`
	Evidence
	Views [4]View `json:"reviewViews" description:"Front, left, top and isometric, in the order of the result's images."`
}

// NewEnvelope returns the checked review of subject. It checks the structure of every
// image, without inflating its pixels (see [PNGOptions]), and fills in the views
// from them. Faults in the images are under /previews and /originals.
func NewEnvelope(subject Subject, evidence Evidence, previews, originals Images) (Envelope, error) {
	var f schema.Faults
	e := Envelope{Subject: subject, Evidence: evidence}
	for i, kind := range contracts.ViewKinds() {
		f.InItem("/previews", i, func() { f.Include("", checkPreview(previews[i], nil)) })
		f.InItem("/originals", i, func() { f.Include("", CheckOriginal(originals[i], nil)) })
		e.Views[i] = View{
			Kind:     kind,
			Preview:  Preview{ContentIndex: i, SHA256: contracts.HashOf(previews[i])},
			Original: Original{URI: contracts.OriginalURI(subject.OriginalURI(kind).String()), SHA256: contracts.HashOf(originals[i])},
		}
	}
	if err := f.Err(); err != nil {
		return Envelope{}, err
	}
	return schema.Normalize(e)
}

// Conditions implements [schema.Conditional].
func (Envelope) Conditions() []schema.Condition {
	conditions := []schema.Condition{inOrder("/reviewViews", contracts.ViewKinds())}
	for i, kind := range contracts.ViewKinds() {
		view, suffix := fmt.Sprintf("/reviewViews/%d", i), "/"+string(kind)+"/original"
		conditions = append(conditions, schema.All(
			schema.Is(view+"/preview/contentIndex", i),
			schema.Matches(view+"/original/uri", schema.Pattern{Expr: suffix + "$", Rule: "must end in " + suffix}),
		))
	}
	return conditions
}

// Rules implements [schema.Ruler].
func (e *Envelope) Rules(f *schema.Faults) {
	for i := range e.Views {
		view := &e.Views[i]
		f.InItem("/reviewViews", i, func() {
			f.Equal(e.Subject.OriginalURI(view.Kind).Matches(string(view.Original.URI)), "/original/uri", "the URI of this view of the subject")
		})
	}
}

// OriginalHashes returns the hashes that a confirmation has to repeat.
func (e *Envelope) OriginalHashes() (hashes [4]contracts.Hash) {
	for i, view := range e.Views {
		hashes[i] = view.Original.SHA256
	}
	return hashes
}

// A View describes the two pictures taken from one direction.
type View struct {
	Kind     contracts.ViewKind `json:"kind"`
	Preview  Preview            `json:"preview"`
	Original Original           `json:"original"`
}

// A Preview describes an image block of the tool result.
type Preview struct {
	// ContentIndex is the image's place in the result's content, from 0 to 3.
	ContentIndex int            `json:"contentIndex" minimum:"0" maximum:"3" description:"Its place among the result's content blocks."`
	Width        int            `json:"width" const:"512"`
	Height       int            `json:"height" const:"512"`
	ContentType  string         `json:"contentType" const:"image/png"`
	SHA256       contracts.Hash `json:"sha256"`
}

// An Original describes a full-size image that is read as a resource.
type Original struct {
	URI         contracts.OriginalURI `json:"uri" description:"A resource of this server: read it if the preview cannot be shown."`
	Width       int                   `json:"width" const:"1024"`
	Height      int                   `json:"height" const:"1024"`
	ContentType string                `json:"contentType" const:"image/png"`
	SHA256      contracts.Hash        `json:"sha256" description:"One of the four viewSha256s of confirm_model_candidate."`
}
