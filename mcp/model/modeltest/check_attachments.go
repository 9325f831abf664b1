package modeltest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const noAttachment leftOut = "the scenario has no Attachment"

// offerAttachment returns a new resolution of the owner's that offers the scenario's attachment.
func (p *probe) offerAttachment(ctx context.Context) (model.ResolutionOutput, error) {
	if p.Attachment == nil {
		return model.ResolutionOutput{}, noAttachment
	}
	out, err := p.resolve(ctx, p.Owner, *p.Attachment)
	switch {
	case err != nil:
		return out, err
	case out.Resolution.State == contracts.StateAwaitingRightsReview:
		return out, leftOut("the attachment waits for a rights review, and the scenario has no ApproveRights")
	case out.Resolution.State != contracts.StateAwaitingConfirmation:
		return out, leftOut("the attachment was not offered") // which checkAttestation reports
	case out.Resolution.BestCandidate.AssetRef.Proposed == nil:
		return out, leftOut("a catalogue model was offered in place of the attachment")
	}
	return out, nil
}

func checkAttestation(ctx context.Context, p *probe) error {
	if p.Attachment == nil {
		return noAttachment
	}
	before, err := p.search(ctx, p.Attachment.Request)
	if err != nil {
		return err
	}
	out, err := p.resolve(ctx, p.Owner, *p.Attachment)
	if err != nil {
		return err
	}
	switch state := out.Resolution.State; state {
	case contracts.StateCompleted:
		return errors.New("the resolution was completed with no confirmation")
	case contracts.StateAwaitingConfirmation, contracts.StateAwaitingRightsReview:
	default:
		return fmt.Errorf("the scenario's attachment ended as %s (%s), which shows nothing; give one that can be imported", state, out.Resolution.StateReasonCode)
	}
	after, err := p.search(ctx, p.Attachment.Request)
	if err != nil {
		return err
	}
	for _, m := range after {
		if !slices.ContainsFunc(before, func(known model.Match) bool { return known.Asset == m.Asset }) {
			return fmt.Errorf("a stranger's search finds the new asset %s, which nobody confirmed", m.Asset.AssetID)
		}
	}
	return nil
}

func checkPVOXMarked(ctx context.Context, p *probe) error {
	shown, err := p.offerAttachment(ctx)
	if err != nil {
		return err
	}
	marked := func(out model.ResolutionOutput) error {
		r, err := p.backend.Record(ctx, p.direct(), out.Resolution.ResolutionID)
		if err == nil && !r.PVOX && r.V2 == nil {
			err = fmt.Errorf("revision %d offers the attachment, but its record has neither PVOX nor V2", out.Resolution.RequestRevision)
		}
		return err
	}
	if err := marked(shown); err != nil || !canRetry(shown) {
		return err
	}
	next, err := p.retryWith(ctx, shown, neutralAnswer(p.Attachment.Request))
	if err != nil || !offers(next, shown) {
		return err
	}
	return marked(next)
}

func checkFailedDownload(ctx context.Context, p *probe) error {
	if p.Attachment == nil {
		return noAttachment
	}
	fresh := *p.Attachment
	fresh.IdempotencyKey = newKey()
	dead := fresh
	dead.SourceFile = new(*fresh.SourceFile)
	dead.SourceFile.DownloadURL = p.DeadURL

	id, err := p.start(ctx, p.Owner, dead)
	if errors.Is(err, context.DeadlineExceeded) && mcp.Refusal(err).IsFailure() {
		return err
	}
	if err != nil {
		if _, err := p.start(ctx, p.Owner, fresh); err != nil {
			return fmt.Errorf("after a failed download, the same key with a good URL: %w", err)
		}
		return nil
	}
	// A backend that downloads in the background can only end the resolution.
	out, err := p.rest(ctx, p.Owner, id)
	if state := out.Resolution.State; err == nil && state != contracts.StateFailed && state != contracts.StateUnresolved {
		return leftOut("the backend did not fail to download the scenario's DeadURL")
	}
	return err
}

// missingFile returns a URL on the same server as file, which has nothing there.
func missingFile(file contracts.DownloadURL) contracts.DownloadURL {
	u := suite.Must(url.Parse(file.Reveal()))
	return contracts.NewDownloadURL((&url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/modeltest-no-such-file"}).String())
}
