package benchmarks_test

import (
	"context"
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

var (
	implementation = &sdk.Implementation{Name: "benchmark", Version: "1.0.0"}
	searchArgs     = json.RawMessage(`{"request":{"query":"wooden furniture","revision":0,"locale":"en-GB"},"limit":5}`)
)

// A readyBackend has its answer at hand, so that only the layers above it are measured.
type readyBackend struct {
	model.Backend
	found model.SearchOutput
}

func (b readyBackend) Search(context.Context, model.Call, model.SearchInput) (model.SearchOutput, error) {
	return b.found, nil
}

func newRegistry(b *testing.B) (*mcp.Registry, model.SearchOutput) {
	found, _ := mcptest.SearchOutput()
	found.Review = nil
	require.Len(b, found.Matches, 5)
	reg, err := mcp.NewRegistry(nil, model.Tools(readyBackend{found: found}, mcptest.ModelOptions()))
	require.NoError(b, err)
	return reg, found
}

func newServer(reg *mcp.Registry, caller mcp.Caller) *sdk.Server {
	server := sdk.NewServer(implementation, nil)
	gosdk.Register(server, reg, func(context.Context) mcp.Caller { return caller }, nil)
	return server
}

// BenchmarkCall makes a search with five matches through the SDK's in-memory
// client: against our registry, and against the SDK's generic AddTool with the
// same schemas. Both send the output as structured content and as text.
func BenchmarkCall(b *testing.B) {
	reg, found := newRegistry(b)
	caller := mcptest.Caller("ada")
	b.Run("assetmcp", func(b *testing.B) {
		callThrough(b, newServer(reg, caller))
	})
	b.Run("go-sdk", func(b *testing.B) {
		server, d := sdk.NewServer(implementation, nil), model.Definitions()[1].Descriptor()
		sdk.AddTool(server, &sdk.Tool{Name: d.Name, InputSchema: d.InputSchema, OutputSchema: d.OutputSchema},
			func(context.Context, *sdk.CallToolRequest, model.SearchInput) (*sdk.CallToolResult, model.SearchOutput, error) {
				return nil, found, nil
			})
		callThrough(b, server)
	})
}

func callThrough(b *testing.B, server *sdk.Server) {
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := server.Connect(b.Context(), serverEnd, nil)
	require.NoError(b, err)
	session, err := sdk.NewClient(implementation, nil).Connect(b.Context(), clientEnd, nil)
	require.NoError(b, err)
	defer session.Close()
	b.ReportAllocs()
	for b.Loop() {
		result, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: model.ToolSearch, Arguments: searchArgs})
		if err != nil || result.IsError || len(result.Content) != 1 {
			b.Fatal(err, result)
		}
	}
}

// BenchmarkParallel makes the same search straight through the registry.
// Compare -cpu 1 with -cpu 2.
func BenchmarkParallel(b *testing.B) {
	reg, _ := newRegistry(b)
	ctx, caller := b.Context(), mcptest.Caller("ada")
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if result, err := reg.Call(ctx, caller, model.ToolSearch, searchArgs); err != nil || result.IsError {
				b.Error(err, result.Refusal)
				return
			}
		}
	})
}
