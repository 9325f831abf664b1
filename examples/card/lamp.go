package main

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// A lampMaker is a provider of one lamp, which takes a resolution through every
// background stage. A word in the query makes it go wrong: a "private" lamp needs
// authorization, an "unlicensed" one a reviewer, and a "damaged" one fails.
type lampMaker struct{}

func (lampMaker) ID() contracts.ID { return "lamp-maker" }

func (lampMaker) Search(_ context.Context, q workflow.Query) ([]contracts.SourceAssetID, error) {
	switch {
	case asksFor(q, "private"):
		return nil, workflow.ErrAuthorization
	case asksFor(q, "lamp"):
		return []contracts.SourceAssetID{"lamp"}, nil
	}
	return nil, nil
}

func (lampMaker) Fetch(_ context.Context, q workflow.Query, _ contracts.SourceAssetID) (workflow.Delivery, error) {
	data, err := furniture.GLB("brass_floor_lamp")
	if err != nil {
		return workflow.Delivery{}, err
	}
	if asksFor(q, "damaged") {
		data = data[:100]
	}
	var terms workflow.Model
	err = asset.License(&terms, "CC-BY-4.0", workflow.Credit{Title: "Brass floor lamp", Creator: "Example Studio"}, "example")
	if asksFor(q, "unlicensed") {
		terms.Rights = nil
	}
	return workflow.Delivery{Source: workflow.Source{Name: "lamp.glb", Data: data}, Credit: terms.Credit, Rights: terms.Rights}, err
}

type importer struct{}

func (importer) Fetch(context.Context, contracts.SourceFile) ([]byte, error) {
	return nil, &mcp.Error{Code: mcp.CodeDisabled, Message: "This host takes no attachments."}
}

func (importer) Scan(_ context.Context, in *workflow.Import) error {
	if _, err := gltf.Read(in.Source.Data, nil); err != nil {
		return &workflow.Verdict{Reason: "damaged-file", Cause: err}
	}
	in.Gates.MalwareScan = asset.Passed(asset.CheckParsed)
	return nil
}

func (importer) Process(_ context.Context, in *workflow.Import) error {
	in.Gates.HumanReview, in.Gates.AccessibilityReview = asset.Passed(checkNone), asset.Passed(checkNone)
	_, err := asset.Measure(&in.Bundle, in.Source.Name, in.Source.Data, nil)
	return err
}

func (importer) Render(ctx context.Context, in *workflow.Import) error {
	m, err := gltf.Read(in.Source.Data, nil)
	if err != nil {
		return err
	}
	return asset.Draw(ctx, &in.Bundle, m)
}

func (importer) Score(_ context.Context, in *workflow.Import, q workflow.Query) (contracts.Score, error) {
	return score(in.Model, q), nil
}
