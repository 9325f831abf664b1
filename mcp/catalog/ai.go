package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

func (c *call) summarise(ctx context.Context, in SummariseInput) (out SummariseOutput, err error) {
	out.AssetIDs = slices.Clone(in.AssetIDs)
	out.Routing, err = c.infer(ctx, in.AssetIDs, func(provider Code, assets []Asset) (err error) {
		out.Summary, err = c.Inference.Summarise(ctx, c.viewer, provider, in, assets)
		return err
	})
	return out, err
}

func (c *call) propose(ctx context.Context, in ProposeInput) (out ProposeOutput, err error) {
	candidates := slices.Clone(in.CandidateAssetIDs)
	out.Routing, err = c.infer(ctx, candidates, func(provider Code, assets []Asset) (err error) {
		out.Proposal, err = c.Inference.Propose(ctx, c.viewer, provider, in, assets)
		return err
	})
	if err != nil {
		return out, err
	}
	if slices.ContainsFunc(out.Items, func(p Pick) bool { return !slices.Contains(candidates, p.AssetID.lower()) }) {
		return out, errors.New("catalog: the proposal has an asset that was no candidate")
	}
	return out, checkPage(out.Items, in.MaxAssets, nil)
}

// infer reads the assets and offers them to the providers that may see them.
func (c *call) infer(ctx context.Context, ids []UUID, run func(Code, []Asset) error) (Routing, error) {
	assets, err := c.readable(ctx, ids)
	if err != nil {
		return Routing{}, err
	}
	sensitivities := make([]Sensitivity, len(assets))
	for i := range assets {
		sensitivities[i] = assets[i].Sensitivity
		// A reference tells a model nothing, and may name an asset more sensitive than these.
		assets[i].Fields = slices.DeleteFunc(assets[i].Fields, func(f Field) bool { return f.Ref != "" })
	}
	providers, err := c.Inference.Providers(ctx, c.viewer, c.record.Tool)
	if err != nil {
		return Routing{}, hostError(err)
	}
	// A name that the audit event cannot hold must fail before anything is sent.
	if providers, err = schema.Normalize(providers); err != nil {
		return Routing{}, fmt.Errorf("catalog: the host's providers: %w", err)
	}
	return c.config.Route(providers, sensitivities...).Run(ctx, func(provider Code) error {
		c.record.Provider = provider
		return run(provider, assets)
	})
}
