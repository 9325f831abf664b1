// Command gosdk is an MCP host on modelcontextprotocol/go-sdk. It serves sample
// data on standard input and output or, with -http, behind bearer tokens.
// Its flags are described in docs/adapters.md.
package main

import (
	"context"
	"flag"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/sample"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

func main() { program().Main() }

func program() host.Program {
	var issuer string
	p := sample.Program(gosdkhost.New("assetmcp-gosdk"))
	sampleFlags := p.Flags
	p.Flags = func(flags *flag.FlagSet) {
		sampleFlags(flags)
		flags.StringVar(&issuer, "issuer", "", "with -http, accept the JWTs of the OpenID Connect provider at `URL`")
	}
	p.Gate = func(ctx context.Context, opts *mcphttp.Options) error {
		if issuer == "" {
			return nil
		}
		v, err := newVerifier(ctx, issuer, opts.Resource)
		opts.Verify, opts.AuthorizationServers = v.verify, []string{issuer}
		return err
	}
	return p
}
