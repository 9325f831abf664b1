package main

import (
	"bytes"
	"context"
	"errors"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/examples/internal/render"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/download"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// An importer takes attached files. It decides no rights and passes no human
// gate, so the engine holds each file for a reviewer.
type importer struct {
	download download.Options
}

func (i importer) Fetch(ctx context.Context, file contracts.SourceFile) ([]byte, error) {
	var data bytes.Buffer
	_, err := download.Fetch(ctx, &data, file.DownloadURL, &i.download)
	return data.Bytes(), err
}

func (importer) Scan(_ context.Context, in *workflow.Import) error {
	if _, err := gltf.Read(in.Source.Data, nil); err != nil {
		return refuse(err)
	}
	in.Gates.MalwareScan = asset.Passed(asset.CheckParsed)
	return nil
}

func (importer) Process(_ context.Context, in *workflow.Import) error {
	// The name that came with the file is the requester's, and is no name to save it under.
	name := string(asset.ID(asset.Stem(in.Source.Name), "")) + ".gltf"
	if gltf.IsBinary(in.Source.Data) {
		name = asset.Stem(name) + ".glb"
	}
	_, err := asset.Measure(&in.Bundle, name, in.Source.Data, nil)
	return refuse(err)
}

func (importer) Render(ctx context.Context, in *workflow.Import) error {
	scene, err := gltf.Read(in.Source.Data, nil)
	if err != nil {
		return refuse(err)
	}
	if err = asset.Draw(ctx, &in.Bundle, scene); errors.Is(err, render.ErrTooDeep) {
		return refuse(err)
	}
	return err
}

// Score gives at least the lowest passing score, whatever the file is called:
// the requester has said that this is the model that they mean.
func (importer) Score(_ context.Context, in *workflow.Import, q workflow.Query) (contracts.Score, error) {
	label := words.NewLabel(asset.Title(in.Source.Name), string(in.Credit.Title))
	return max(words.Parse(q).Score(label), contracts.LowAssuranceScore), nil
}

// refuse turns what is wrong with a file into a verdict. The requester sees only
// its reason code, so that is as exact as it can be.
func refuse(err error) error {
	if err == nil {
		return nil
	}
	verdict := &workflow.Verdict{Reason: "damaged-or-oversized-file", Cause: err}
	if unsupported, ok := errors.AsType[*gltf.UnsupportedError](err); ok {
		verdict.Reason = "unsupported-" + contracts.ReasonCode(asset.ID(unsupported.Extension, ""))
	}
	for cause, reason := range map[error]contracts.ReasonCode{
		gltf.ErrIncomplete: "refers-to-other-files",
		asset.ErrFlat:      "flat-model",
		render.ErrTooDeep:  "too-costly-to-draw",
	} {
		if errors.Is(err, cause) {
			verdict.Reason = reason
		}
	}
	return verdict
}
