package modeltest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

func checkPromotedOnly(ctx context.Context, p *probe) error {
	hidden := p.Unpromoted
	if promoted, err := p.backend.Promoted(ctx, p.direct(), hidden.AssetID, hidden.Version); err != nil && !hasCode(err, mcp.CodeNotFound) {
		return fmt.Errorf("asking about the unpromoted version: %w", err)
	} else if promoted {
		return errors.New("the unpromoted version is reported as promoted")
	}
	for _, request := range []contracts.RequestSpec{suite.Must(schema.Normalize(contracts.RequestSpec{Query: hidden.Query})), p.Request} {
		matches, err := p.search(ctx, request)
		if err != nil {
			return err
		}
		for _, m := range matches {
			if err := p.promoted(ctx, "a search found", m.Asset.AssetID, m.Asset.Version); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkConfirmation(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	if _, err := stagedFiles(ctx, p, shown); err != nil {
		return err
	}
	_, err = p.complete(ctx, shown)
	return err
}

// complete confirms what was shown, and checks that the catalogue serves the
// final asset as soon as the resolution says that it is completed.
func (p *probe) complete(ctx context.Context, shown model.ResolutionOutput) (final review.Asset, _ error) {
	done, err := p.confirm(ctx, shown)
	if err == nil && done.Resolution.State != contracts.StateCompleted {
		done, err = p.restsIn(ctx, shown.Resolution.ResolutionID, contracts.StateCompleted)
	}
	if err != nil {
		return final, err
	}
	if final = *done.Resolution.FinalAssetRef; final.ContentHash != shown.Resolution.Seen().ContentHash {
		return final, errors.New("the final asset is not the candidate that was confirmed")
	}
	if err := p.promoted(ctx, "the resolution ended with", final.AssetID, final.Version); err != nil {
		return final, err
	}
	uri := contracts.ResourceURI{Template: contracts.CatalogManifestTemplate, AssetID: final.AssetID, Version: final.Version}
	if _, err := p.read(ctx, p.Stranger, uri); err != nil {
		return final, err
	}
	uri.Template = contracts.CatalogOriginalTemplate
	originals, err := p.originalHashes(ctx, uri)
	if err == nil {
		err = differentViews("original in the catalogue", originals)
	}
	return final, err
}

func checkPublishing(ctx context.Context, p *probe) error {
	shown, err := p.offerAttachment(ctx)
	if err != nil {
		return err
	}
	final, err := p.complete(ctx, shown)
	if err != nil {
		return err
	}
	// The exact size keeps better matches from crowding it out.
	request := p.Attachment.Request
	request.HardConstraints.Bounds, request.HardConstraints.Dimensions = nil, &shown.Resolution.BestCandidate.TechnicalProfile.Dimensions
	byID := request
	byID.Query = contracts.Phrase(final.AssetID)
	return p.eventuallyFinds(ctx, final, p.Attachment.Request, request, byID)
}

// eventuallyFinds gives the index until the scenario's Timeout to find an asset for one of the requests.
func (p *probe) eventuallyFinds(ctx context.Context, asset review.Asset, requests ...contracts.RequestSpec) error {
	found, err := poll(ctx, p.Timeout, func() (bool, error) {
		for _, request := range requests {
			matches, err := p.search(ctx, request)
			if err != nil || slices.ContainsFunc(matches, func(m model.Match) bool { return m.Asset == asset }) {
				return true, err
			}
		}
		return false, nil
	})
	if err == nil && !found {
		err = fmt.Errorf("%s %s is promoted, but for %v no search for %q found it", asset.AssetID, asset.Version, p.Timeout, requests[0].Query)
	}
	return err
}

func checkRebuild(ctx context.Context, p *probe) error {
	before, err := p.search(ctx, p.Request)
	if err != nil {
		return err
	}
	// A backend may refuse a mode that it does not have, or a rebuild while one is running.
	modes, refusals := []model.RebuildMode{model.RebuildFull, model.RebuildBackfill, model.RebuildRepair}, []error{}
	for _, mode := range modes {
		out, err := callTool[model.RebuildOutput](ctx, p, p.Owner, model.ToolRebuild, model.RebuildInput{Mode: mode, IdempotencyKey: newKey()})
		switch {
		case err == nil && out.State == model.RebuildFailed:
			return fmt.Errorf("a rebuild in mode %s has the state failed", mode)
		case err != nil && mcp.Refusal(err).IsFailure():
			return fmt.Errorf("in mode %s: %w", mode, err)
		case err != nil:
			refusals = append(refusals, err)
		}
	}
	if len(refusals) == len(modes) {
		return fmt.Errorf("every mode was refused: %w", refusals[0])
	}
	if len(before) == 0 {
		return nil
	}
	if err := p.eventuallyFinds(ctx, before[0].Asset, p.Request); err != nil {
		return fmt.Errorf("after a rebuild: %w", err)
	}
	return nil
}

// promoted checks that a version which the backend showed is in its catalogue.
func (p *probe) promoted(ctx context.Context, what string, id contracts.AssetID, version contracts.ImmutableVersion) error {
	ok, err := p.backend.Promoted(ctx, p.direct(), id, version)
	if err == nil && !ok {
		err = fmt.Errorf("%s %s %s, which is not promoted", what, id, version)
	}
	return err
}
