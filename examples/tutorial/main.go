// This MCP host serves the folder of models that its argument names.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: myhost FOLDER")
	}
	engine, err := newEngine(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true, Observe: logCause}, card.Add(engine.Tools()))
	if err != nil {
		log.Fatal(err)
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "myhost", Version: "1.0.0"}, nil)
	gosdk.Register(server, reg, localUser, nil)
	if err := server.Run(context.Background(), &sdk.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func newEngine(dir string) (*workflow.Engine, error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	models := catalog{}
	for _, folder := range folders {
		if folder.IsDir() {
			e, err := load(filepath.Join(dir, folder.Name()))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", folder.Name(), err)
			}
			models[e.ref] = e
		}
	}
	signer, err := review.NewSigner([]byte(rand.Text() + rand.Text())) // a new key at each start
	if err != nil {
		return nil, err
	}
	return workflow.New(workflow.Config{
		Catalog:      models,
		Store:        workflow.NewMemoryStore(nil),
		Signer:       signer,
		Options:      model.Options{Flags: mcp.FlagsOn(contracts.FlagUnifiedAssets), Replays: idempotency.NewMemoryStore(nil)},
		MaxFileBytes: 100 << 20,
		Report:       func(_ context.Context, err error) { log.Print(err) },
	})
}

// localUser is whoever started the process. They may ask for models and confirm them.
func localUser(context.Context) mcp.Caller {
	may := []string{contracts.CapabilityRequest, contracts.CapabilityConfirm}
	return mcp.Caller{Subject: "local", Capabilities: may, Scopes: append(may, contracts.ScopeAccess)}
}

// logCause logs why a request failed, which the client is never told.
func logCause(_ context.Context, e mcp.Event) {
	if e.Cause != nil {
		log.Println(e.Method, e.Tool, e.Cause)
	}
}
