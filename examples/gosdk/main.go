// Command gosdk is an MCP host on modelcontextprotocol/go-sdk. It serves sample
// data on standard input and output or, with -http, behind bearer tokens.
// Its flags are described in docs/adapters.md.
package main

import (
	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/sample"
)

func main() { sample.Program(gosdkhost.New("assetmcp-gosdk")).Main() }
