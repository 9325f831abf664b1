// Command quickstart takes the official Go client through the model tools of a
// host in the same process: list, search, a refused call, resolve, review, confirm.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func main() {
	dir, err := os.MkdirTemp("", "assetmcp-review-")
	if err == nil {
		err = run(context.Background(), os.Stdout, dir)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// newHost is all that a host does. A real one has a backend of its own, and
// takes the caller from a verified token.
func newHost(backend model.Backend, caller func(context.Context) mcp.Caller) (*sdk.Server, error) {
	reg, err := mcp.NewRegistry(nil, model.Tools(backend, model.Options{
		Flags:   mcp.FlagsOn(contracts.FlagUnifiedAssets, contracts.FlagPVOX),
		Replays: idempotency.NewMemoryStore(nil),
	}))
	if err != nil {
		return nil, err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "studio", Version: "1.0.0"}, nil)
	gosdk.Register(server, reg, caller, nil)
	return server, nil
}

func run(ctx context.Context, out io.Writer, dir string) error {
	host, err := newHost(mcptest.NewBackend(nil), func(context.Context) mcp.Caller { return mcptest.Caller("local") })
	if err != nil {
		return err
	}
	hostEnd, clientEnd := sdk.NewInMemoryTransports()
	if _, err := host.Connect(ctx, hostEnd, nil); err != nil {
		return err
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "quickstart", Version: "1.0.0"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		return err
	}
	defer session.Close()

	t := &tour{session: session, out: out, dir: dir}
	for _, step := range []func(context.Context) error{t.list, t.search, t.slip, t.resolve, t.review, t.confirm} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// A tour is the client's side.
type tour struct {
	session *sdk.ClientSession
	out     io.Writer
	dir     string

	resolved model.ResolutionOutput
	images   []sdk.Content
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
	found, _, err := call[model.SearchOutput](ctx, t.session, model.ToolSearch, `{"request": {"query": "oak dining chair seat", "revision": 0}}`)
	if err != nil {
		return err
	}
	t.say("\n2. Search for \"oak dining chair seat\"")
	for _, m := range found.Matches {
		t.say("   %s %s: score %.2f, %s assurance, licence %s", m.Asset.AssetID, m.Asset.Version, m.Assessment.Score, m.Assessment.Assurance, m.Rights.LicenseID)
	}
	return nil
}

func (t *tour) slip(ctx context.Context) error {
	const args = `{"request": {"query": "like https://example.com/desk", "revision": 7, "maxTriangles": 5000}}`
	_, _, err := call[model.ResolutionOutput](ctx, t.session, model.ToolResolve, args)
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
	in := mcptest.ResolveInput()
	if t.resolved, t.images, err = call[model.ResolutionOutput](ctx, t.session, model.ToolResolve, mcptest.JSON(in)); err != nil {
		return err
	}
	r := t.resolved.Resolution
	t.say("\n4. Resolve %q with the attachment %s, whose URL prints as %v", in.Request.Query, in.SourceFile.FileName, in.SourceFile.DownloadURL)
	t.say("   %s is %s, with %s at %s assurance", r.ResolutionID, r.State, r.BestCandidate.CandidateID, r.BestCandidate.Assessment.Assurance)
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

func (t *tour) confirm(ctx context.Context) error {
	done, _, err := call[model.ResolutionOutput](ctx, t.session, model.ToolConfirm, mcptest.JSON(mcptest.ConfirmInput(t.resolved, "confirm-desk-1")))
	if err != nil {
		return err
	}
	t.say("\n6. Confirm it\n   %s is %s: %s", done.Resolution.ResolutionID, done.Resolution.State, done.Resolution.FinalAssetRef.RuntimeManifestURI)
	return nil
}

// call returns a tool's checked output and its content, or its refusal.
func call[Out any, Args string | []byte](ctx context.Context, s *sdk.ClientSession, tool string, args Args) (out Out, _ []sdk.Content, _ error) {
	result, err := s.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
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
