package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// A tour is the client's side.
type tour struct {
	session *sdk.ClientSession
	out     io.Writer
	dir     string
	request contracts.RequestSpec

	resolved model.ResolutionOutput
	images   []sdk.Content
}

func (t *tour) run(ctx context.Context) error {
	for _, step := range []func(context.Context) error{t.list, t.search, t.slip, t.resolve, t.review, t.confirm, t.read} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *tour) say(format string, args ...any) { fmt.Fprintf(t.out, format+"\n", args...) }

func (t *tour) list(ctx context.Context) error {
	list, err := t.session.ListTools(ctx, nil)
	if err != nil {
		return err
	}
	t.say("1. List the tools")
	for _, tool := range list.Tools {
		t.say("   %-28s %s", tool.Name, tool.Title)
	}
	return nil
}

func (t *tour) search(ctx context.Context) error {
	found, _, err := call[model.SearchOutput](ctx, t.session, model.ToolSearch, model.SearchInput{Request: t.request})
	if err != nil {
		return err
	}
	t.say("\n2. Search for %q", t.request.Query)
	for _, m := range found.Matches {
		t.say("   %s: score %.2f, %d triangles, licence %s", m.Asset.AssetID, m.Assessment.Score, m.TechnicalProfile.TriangleCount, m.Rights.LicenseID)
	}
	return nil
}

func (t *tour) slip(ctx context.Context) error {
	const args = `{"request": {"query": "like https://example.com/desk", "revision": 7, "maxTriangles": 5000}}`
	_, _, err := call[model.ResolutionOutput](ctx, t.session, model.ToolResolve, json.RawMessage(args))
	refusal, ok := errors.AsType[*mcp.Error](err)
	if !ok {
		return errors.Join(errors.New("the bad call was not refused"), err)
	}
	t.say("\n3. Send a bad call: %s\n   %v", args, refusal)
	for _, fault := range refusal.Faults {
		t.say("   - %v", fault)
	}
	return nil
}

func (t *tour) resolve(ctx context.Context) (err error) {
	in := model.ResolveInput{Request: t.request, IdempotencyKey: "resolve-1"}
	if t.resolved, t.images, err = call[model.ResolutionOutput](ctx, t.session, model.ToolResolve, in); err != nil {
		return err
	}
	r := t.resolved.Resolution
	if r.BestCandidate == nil {
		return errors.New("no model matches: try another -query")
	}
	t.say("\n4. Resolve %q\n   %s is %s", in.Request.Query, r.ResolutionID, r.State)
	t.say("   Its assurance is %s, since the host's ranker reads only names.", r.BestCandidate.Assessment.Assurance)
	return nil
}

func (t *tour) review(context.Context) error {
	t.say("\n5. Review its four views, written to %s", t.dir)
	for _, view := range t.resolved.Review.Views {
		image, ok := t.images[view.Preview.ContentIndex].(*sdk.ImageContent)
		if !ok || contracts.HashOf(image.Data) != view.Preview.SHA256 {
			return fmt.Errorf("the %s view did not arrive intact", view.Kind)
		}
		name := string(view.Kind) + ".png"
		if err := os.WriteFile(filepath.Join(t.dir, name), image.Data, 0o644); err != nil {
			return err
		}
		t.say("   %-14s %d by %d, sha256 %.12s... as promised", name, view.Preview.Width, view.Preview.Height, view.Preview.SHA256)
	}
	return nil
}

func (t *tour) confirm(ctx context.Context) (err error) {
	r := t.resolved.Resolution
	t.resolved, _, err = call[model.ResolutionOutput](ctx, t.session, model.ToolConfirm, model.ConfirmInput{
		ResolutionID: r.ResolutionID, CandidateID: r.BestCandidate.CandidateID, ConfirmationToken: r.BestCandidate.ConfirmationToken,
		ViewSHA256s: t.resolved.Review.OriginalHashes(), SemanticRiskAccepted: true, IdempotencyKey: "confirm-1",
	})
	if err == nil {
		t.say("\n6. Confirm it\n   %s is %s", r.ResolutionID, t.resolved.Resolution.State)
	}
	return err
}

func (t *tour) read(ctx context.Context) error {
	uri := string(t.resolved.Resolution.FinalAssetRef.RuntimeManifestURI)
	reply, err := t.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		return err
	}
	manifest, err := schema.Parse[workflow.Manifest]([]byte(reply.Contents[0].Text))
	if err != nil {
		return err
	}
	t.say("\n7. Read %s\n   %q, licence %s", uri, manifest.Credit.Title, manifest.Credit.LicenseID)
	for _, file := range manifest.Files {
		if reply, err = t.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: file.URI}); err != nil {
			return err
		}
		if contracts.HashOf(reply.Contents[0].Blob) != file.SHA256 {
			return fmt.Errorf("%s did not arrive intact", file.Name)
		}
		t.say("   %s, %d bytes, sha256 %.12s... as promised", file.Name, file.Size, file.SHA256)
	}
	return nil
}

// call returns a tool's checked output and its content, or its refusal.
func call[Out, In any](ctx context.Context, s *sdk.ClientSession, tool string, args In) (out Out, _ []sdk.Content, _ error) {
	result, err := s.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return out, nil, err
	}
	if result.IsError {
		refusal := new(mcp.Error)
		if err := json.Unmarshal([]byte(result.Content[0].(*sdk.TextContent).Text), refusal); err != nil {
			return out, nil, err
		}
		return out, nil, refusal
	}
	data, err := json.Marshal(result.StructuredContent)
	if err == nil {
		out, err = schema.Parse[Out](data)
	}
	return out, result.Content, err
}
