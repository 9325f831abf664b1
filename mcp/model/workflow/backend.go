package workflow

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// backend keeps the methods of [model.Backend] out of the engine's own.
type backend struct{ *Engine }

// attachmentSource is the source id in the provenance of an attached file.
const attachmentSource contracts.ID = "attachment"

func (b backend) Rankers(ctx context.Context, _ model.Call) ([]ranker.Descriptor, error) {
	return b.cfg.Catalog.Rankers(ctx)
}

func (b backend) Search(ctx context.Context, call model.Call, in model.SearchInput) (model.SearchOutput, error) {
	selection, err := b.selectRanker(ctx, in.Request)
	out := model.SearchOutput{RequestRevision: in.Request.Revision, RankerSelection: selection}
	if selection.Selected == nil {
		return out, err
	}
	q := Query{Request: in.Request, Ranker: selection.Selected.Identity, Requester: call.Requester}
	found, err := (&catalogSearch{Engine: b.Engine, call: call, query: q}).best(ctx, in.MaxMatches())
	for _, c := range found {
		out.Matches = append(out.Matches, model.Match{
			ModelIdentifier: c.identifier(), Asset: c.Model.asset(*c.Ref), Evidence: c.evidence(), ReviewAvailable: true,
		})
	}
	if len(found) > 0 {
		out.Review = found[0].Model.envelope(out.Matches[0].Subject(), out.Matches[0].Evidence)
	}
	return out, err
}

func (b backend) Resolve(ctx context.Context, call model.Call, in model.ResolveInput) (_ model.ResolutionOutput, err error) {
	if in.Request.Revision != 0 {
		return model.ResolutionOutput{}, invalid("/request/revision", schema.CodeConst, "must be 0; to refine a request, call "+model.ToolRetry)
	}
	id := contracts.Segment("res-" + strings.ToLower(rand.Text()))
	r := &resolution{Format: resolutionFormat, record: Record{ID: id, Owner: call.Requester}}
	r.begin(call.Caller, &revision{Request: in.Request, State: searchingCatalog})
	b.note(r, Act{Kind: Requested, By: call.Requester})
	if in.SourceFile != nil {
		err = b.attach(ctx, r, *in.SourceFile, in.RightsAttestation)
	} else {
		err = b.withQuery(ctx, r, func(q Query) error { return b.carryOn(ctx, r, q) })
	}
	if err != nil {
		return model.ResolutionOutput{}, unwritten(err)
	}
	if err := b.save(ctx, r, call.Operation); err != nil {
		return model.ResolutionOutput{}, refuseQuota(err)
	}
	return b.output(r, r.current()), nil
}

// attach fetches an attached file, and has the first revision start from it.
func (e *Engine) attach(ctx context.Context, r *resolution, file contracts.SourceFile, stated *contracts.RightsAttestation) error {
	if e.cfg.Importer == nil {
		return &mcp.Error{
			Code:    mcp.CodeDisabled,
			Message: "This server does not take attached files.",
			Hint:    "Tell the user. To search the catalogue instead, leave out sourceFile and rightsAttestation.",
		}
	}
	data, err := e.cfg.Importer.Fetch(ctx, file)
	if err == nil && len(data) == 0 {
		err = errors.New("the file is empty")
	}
	if _, worded := errors.AsType[*mcp.Error](err); worded {
		return err
	}
	if err != nil {
		refusal := invalid("/sourceFile", model.CodeAttachment, "must be a file that can be downloaded, is not empty and is not too large")
		refusal.Hint = "Ask the user to attach the file again, then repeat the call. The same idempotency key may be used."
		refusal.Cause = fmt.Errorf("workflow: fetching the attachment: %w", err)
		return refusal
	}
	source := Source{string(file.FileName), file.MIMEType, data}
	c := e.newImport(r, model.WorkPVOX, source, review.Provenance{Kind: contracts.ProvenanceProvider, SourceID: attachmentSource})
	hash := c.Model.Provenance.ContentHash
	c.Model.Provenance.SourceAssetID, c.Attestation = contracts.SourceAssetID(hash), stated
	if stated != nil && stated.Attribution != nil {
		a := stated.Attribution
		c.Model.Credit = Credit{contracts.Line(a.ModelTitle), contracts.Line(a.Creator), contracts.Line(a.Notice), a.PublicSourceURL}
	}
	r.stage(hash, data)
	rev := r.current()
	rev.State, rev.Search.Import = quarantining, c
	return nil
}

func (b backend) Record(ctx context.Context, call model.Call, id contracts.Segment) (model.Record, error) {
	r, err := b.load(ctx, id)
	if err != nil {
		return model.Record{}, err
	}
	rev := r.current()
	// The registry answers a second cancel by itself, and its replay will need the
	// resolution. Writing it again keeps Prune away for that long.
	if call.Operation != "" && rev.State == cancelled && r.record.Owner == call.Requester {
		if err := b.save(ctx, r, ""); err != nil && !errors.Is(err, ErrStale) {
			return model.Record{}, err
		}
	}
	c := rev.Shown
	return model.Record{
		Owner: r.record.Owner, Request: rev.Request, Output: b.output(r, rev),
		PVOX:         c != nil && (c.Model.PVOX || c.Work == model.WorkPVOX),
		AcceptsToken: func(token contracts.SignedToken) bool { return b.verify(r, token) == nil },
	}, nil
}

func invalid(path string, code schema.Code, rule string) *mcp.Error {
	return &mcp.Error{Code: mcp.CodeInvalidArguments, Faults: []schema.Fault{{Path: path, Code: code, Rule: rule}}}
}

func conflict(message string) *mcp.Error { return &mcp.Error{Code: mcp.CodeConflict, Message: message} }
