package main

import (
	"context"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/download"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// What a test tells the studio processes that it starts.
const (
	serverVariable      = "STUDIO_TEST_SERVER"
	certificateVariable = "STUDIO_TEST_CERTIFICATE"
	trapsVariable       = "STUDIO_TEST_TRAPS"
)

const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	hosttest.Main(m, func() {
		cfg := defaults()
		cfg.patience = patience
		cfg.adjust = func(parts *workflow.Config) {
			fileServer{os.Getenv(serverVariable), os.Getenv(certificateVariable)}.route(parts)
			if dir := os.Getenv(trapsVariable); dir != "" {
				setTraps(parts, dir)
			}
		}
		run(cfg)
	})
}

// spike returns a GLB file that is quick to draw. Each height gives another model.
func spike(tb testing.TB, height float32) []byte {
	data, err := gltf.Write([]gltf.Part{{
		Positions: []float32{0, 0, 0, 0.1, 0, 0, 0, 0, 0.2, 0, height, 0}, Indices: []uint32{0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0},
		Material: &gltf.Material{Color: [4]float64{0.8, 0.3, 0.1, 1}},
	}})
	require.NoError(tb, err)
	return data
}

func write(tb testing.TB, dir string, files map[string][]byte) {
	for name, data := range files {
		require.NoError(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(tb, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
}

// publicName is the host that tests put in download URLs. It is never looked up.
const publicName = "files.example.com"

// A fileServer is the test's own TLS server on loopback.
type fileServer struct{ addr, certificate string }

func serveFiles(tb testing.TB, files map[string][]byte) fileServer {
	dir := tb.TempDir()
	write(tb, dir, files)
	server := httptest.NewTLSServer(http.FileServer(http.Dir(dir)))
	tb.Cleanup(server.Close)
	return fileServer{server.Listener.Addr().String(), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))}
}

func (f fileServer) env() []string {
	return []string{serverVariable + "=" + f.addr, certificateVariable + "=" + f.certificate}
}

// route has the studio's importer download from f, and from nowhere else.
func (f fileServer) route(parts *workflow.Config) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(f.certificate))
	only := func(addr netip.AddrPort) bool { return addr.String() == f.addr }
	parts.Importer = routed{importer{download.Options{RootCAs: roots, Allow: only}}, f.addr}
}

type routed struct {
	importer
	addr string
}

func (r routed) Fetch(ctx context.Context, file contracts.SourceFile) ([]byte, error) {
	file.DownloadURL = contracts.NewDownloadURL(strings.Replace(file.DownloadURL.Reveal(), publicName, r.addr, 1))
	return r.importer.Fetch(ctx, file)
}

func attachment(name, query string) model.ResolveInput {
	return model.ResolveInput{
		Request: request(query), IdempotencyKey: newKey(),
		SourceFile: &contracts.SourceFile{
			DownloadURL: contracts.NewDownloadURL("https://" + publicName + "/" + name + "?signature=hush-hush"),
			FileID:      "file-1", FileName: contracts.FileName(name),
		},
		RightsAttestation: &contracts.RightsAttestation{
			Basis: contracts.BasisRequesterOwned, LicenseID: "CC0-1.0",
			PublicDemoRedistributionAllowed: true, DerivativeWorksAllowed: true, CommercialUseAllowed: true,
		},
	}
}

func request(query string) contracts.RequestSpec {
	return contracts.RequestSpec{Query: contracts.Phrase(query)}
}

func newKey() model.IdempotencyKey { return model.IdempotencyKey(rand.Text()) }

func newConfig(tb testing.TB) config {
	return config{models: tb.TempDir(), data: filepath.Join(tb.TempDir(), "state #1?"), licence: "CC0-1.0", patience: patience}
}

// onBothDatabases runs a test on SQLite and, if there is one, on PostgreSQL.
func onBothDatabases(t *testing.T, test func(*testing.T, config)) {
	t.Run("SQLite", func(t *testing.T) { test(t, newConfig(t)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		cfg := newConfig(t)
		cfg.postgres = hosttest.Database(t).String()
		test(t, cfg)
	})
}

// A client calls a studio's tools.
type client struct {
	testing.TB
	send func(tool string, args []byte) (mcp.Result, error)
}

func try[Out any](c client, tool string, in any) (out Out, err error) {
	args := modeltest.JSON(in)
	if resolve, ok := in.(model.ResolveInput); ok {
		args = modeltest.JSON(resolve) // inside an interface, its download URL would stay redacted
	}
	result, err := c.send(tool, args)
	if err != nil {
		return out, err
	}
	if result.IsError {
		return out, fmt.Errorf("%w %v", result.Refusal, result.Refusal.Faults)
	}
	return schema.Parse[Out](result.StructuredContent)
}

func (c client) call(tool string, in any) model.ResolutionOutput {
	c.Helper()
	out, err := try[model.ResolutionOutput](c, tool, in)
	require.NoError(c, err)
	return out
}

func (c client) search(r contracts.RequestSpec) []model.Match {
	c.Helper()
	out, err := try[model.SearchOutput](c, model.ToolSearch, model.SearchInput{Request: r})
	require.NoError(c, err)
	return out.Matches
}

func (c client) find(query string) (ids []string) {
	c.Helper()
	for _, match := range c.search(request(query)) {
		ids = append(ids, string(match.Asset.AssetID))
	}
	return ids
}

func (c client) get(id contracts.Segment) model.ResolutionOutput {
	c.Helper()
	return c.call(model.ToolGet, map[string]any{"resolutionId": id})
}

func (c client) await(id contracts.Segment, state contracts.State) model.ResolutionOutput {
	c.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		out := c.get(id)
		if out.Resolution.State == state {
			return out
		}
		require.True(c, len(workflow.Next(out.Resolution.State)) > 0 && time.Now().Before(deadline),
			"waiting for %s, it is %s %s", state, out.Resolution.State, out.Resolution.StateReasonCode)
	}
}

func confirmation(out model.ResolutionOutput) model.ConfirmInput {
	in := modeltest.ConfirmInput(out, newKey())
	in.SemanticRiskAccepted = true
	return in
}

// A local is a studio in the test's own process.
type local struct {
	client
	*studio
	registry *mcp.Registry
	printed  *hosttest.Log
}

var requester = modeltest.Caller("ada")

// startLocal returns a studio that has indexed its folder.
func startLocal(tb testing.TB, cfg config) *local {
	l := &local{printed: new(hosttest.Log)}
	cfg.log = slog.New(slog.NewTextHandler(l.printed, nil))
	var err error
	l.studio, err = start(context.Background(), cfg)
	require.NoError(tb, err)
	tb.Cleanup(l.stop)
	l.registry, err = mcp.NewRegistry(nil, l.engine.Tools())
	require.NoError(tb, err)
	l.client = client{tb, func(tool string, args []byte) (mcp.Result, error) {
		return l.registry.Call(tb.Context(), requester, tool, args)
	}}
	select {
	case <-l.catalog.index.ready:
	case <-time.After(time.Hour):
		tb.Fatal(l.printed)
	}
	return l
}

func (l *local) stop() {
	l.close()
	l.closers = nil
}

// download reads a version's manifest, and the files that it lists.
func (l *local) download(uri contracts.ManifestURI) (workflow.Manifest, map[string][]byte) {
	l.Helper()
	read := func(uri string) mcp.ResourceContents {
		result, err := l.registry.Read(l.Context(), requester, uri)
		require.NoError(l, err)
		return result.Contents[0]
	}
	manifest, err := schema.Parse[workflow.Manifest]([]byte(read(string(uri)).Text))
	require.NoError(l, err)
	files := map[string][]byte{}
	for _, file := range manifest.Files {
		files[string(file.Name)] = read(file.URI).Blob
	}
	return manifest, files
}

func count(tb testing.TB, db *database, from string) (n int) {
	tb.Helper()
	require.NoError(tb, db.QueryRowContext(tb.Context(), "SELECT count(*) FROM "+from).Scan(&n))
	return n
}

// command runs a reviewer's command in the test's own process.
func command(tb testing.TB, cfg config, args ...string) (string, error) {
	var out strings.Builder
	cfg.log = slog.New(slog.DiscardHandler)
	err := runReview(tb.Context(), cfg, append(args, "-data", cfg.data, "-as", "grace"), &out)
	return out.String(), err
}
