// Command quickstart takes the official Go client through the model tools of a
// host in the same process: list, search, a refused call, resolve, review,
// confirm, and read the model's file.
//
// The host serves some furniture that it writes as GLB files, or with -models a
// folder of your own. It keeps everything in memory; examples/studio does not.
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

type settings struct{ models, licence, query, dir string }

func main() {
	log.SetFlags(0)
	var s settings
	flag.StringVar(&s.models, "models", "", "serve the .glb and .gltf files in `DIR`, not the built-in furniture")
	flag.StringVar(&s.licence, "licence", "", "with -models, the `ID` of their licence, such as CC0-1.0")
	flag.StringVar(&s.query, "query", "", "the `WORDS` to search for; by default, the title of one of the models")
	flag.StringVar(&s.dir, "out", "", "write the furniture and the views to `DIR`, not to a new temporary folder")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, s); err != nil {
		log.Fatal(err)
	}
}

// newHost is all that a host does, besides having a catalogue. A real one keeps
// its state in a database, and takes the caller from a verified token.
func newHost(catalog workflow.Catalog, key []byte, caller func(context.Context) mcp.Caller) (*sdk.Server, error) {
	signer, err := review.NewSigner(key)
	if err != nil {
		return nil, err
	}
	engine, err := workflow.New(workflow.Config{
		Catalog:      catalog,
		Store:        workflow.NewMemoryStore(nil),
		Signer:       signer,
		Options:      model.Options{Flags: mcp.FlagsOn(contracts.FlagUnifiedAssets), Replays: idempotency.NewMemoryStore(nil)},
		MaxFileBytes: 100 << 20,
	})
	if err != nil {
		return nil, err
	}
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, engine.Tools())
	if err != nil {
		return nil, err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "studio", Version: "1.0.0"}, nil)
	gosdk.Register(server, reg, caller, nil)
	return server, nil
}

func localUser(context.Context) mcp.Caller {
	may := []string{contracts.CapabilityRequest, contracts.CapabilityConfirm, contracts.CapabilityManagePipeline}
	return mcp.Caller{Subject: "local", Capabilities: may, Scopes: append(may, contracts.ScopeAccess)}
}

func run(ctx context.Context, out io.Writer, s settings) (err error) {
	if s.dir == "" {
		s.dir, err = os.MkdirTemp("", "assetmcp-quickstart-")
	}
	if err := cmp.Or(err, os.MkdirAll(s.dir, 0o755)); err != nil {
		return err
	}
	if s.models == "" {
		s.models, s.licence, s.query = filepath.Join(s.dir, "models"), "CC0-1.0", cmp.Or(s.query, "teal armchair")
		if err := furniture.Write(s.models); err != nil {
			return err
		}
	}
	models, err := readFolder(ctx, out, s.models, cmp.Or(s.licence, "NOASSERTION"))
	if err != nil {
		return err
	}
	if len(models) == 0 {
		return errors.New("there is no model to serve in " + s.models)
	}
	host, err := newHost(models, []byte(rand.Text()+rand.Text()), localUser)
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
	request := contracts.RequestSpec{Query: contracts.Phrase(cmp.Or(s.query, string(models[0].Credit.Title)))}
	return (&tour{session: session, out: out, dir: s.dir, request: request}).run(ctx)
}
