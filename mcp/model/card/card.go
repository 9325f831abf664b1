// Package card is the page on which a person reviews a model before it is used.
//
//	registry, err := mcp.NewRegistry(nil, card.Add(engine.Tools()))
//
// A client that supports the MCP Apps extension shows the card in the
// conversation. It has the model's four views, its size, licence and checks, and
// buttons that confirm it, try again or cancel. Other clients ignore it.
//
// The card calls the same tools as the agent, with the same access. It gives a
// person the chance to look, but proves nothing to the server, and the agent can
// still confirm by itself. To prevent that, require approval in [model.Options].
package card

import (
	"context"
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const (
	uri       = "ui://assetmcp/review-card"
	mimeType  = "text/html;profile=mcp-app"
	extension = "io.modelcontextprotocol/ui"
)

// Add returns a copy of tools, the family of [model.Tools], in which a search, a
// resolve and a retry show the card. Anyone who is signed in may read the page,
// which holds no data. [mcp.NewRegistry] reports a family that lacks those tools.
func Add(tools mcp.Family) mcp.Family {
	// Each call of such a tool draws a new card, so get, which an agent polls, is
	// not among them. A card follows its resolution by itself.
	for _, name := range []string{model.ToolSearch, model.ToolResolve, model.ToolRetry} {
		tools = tools.Override(name, mcp.Override{Meta: mcp.Meta{"ui": []byte(`{"resourceUri":"` + uri + `"}`)}})
	}
	tools.Resources = append(slices.Clip(tools.Resources), resources())

	extensions := map[string]json.RawMessage{extension: []byte(`{"mimeTypes":["` + mimeType + `"]}`)}
	maps.Copy(extensions, tools.Extensions)
	tools.Extensions = extensions
	return tools
}

func resources() mcp.Resources {
	// With no domain in its csp, the client lets the page reach no network.
	meta := mcp.Meta{"ui": []byte(`{"csp":{"connectDomains":[],"resourceDomains":[]},"prefersBorder":true}`)}
	return mcp.Resources{
		Prefix: uri,
		Fixed: []mcp.Resource{{
			URI: uri, Name: "review-card", Title: "Review card", MIMEType: mimeType, Meta: meta,
			Description: "The page on which a person reviews a model. It is for the client to show, and holds no data.",
		}},
		Access: func(ctx context.Context, caller mcp.Caller) error { return mcp.Requirements{}.Check(ctx, nil, caller) },
		Read: func(_ context.Context, _ mcp.Caller, asked string) (mcp.ResourceContents, error) {
			if asked != uri {
				return mcp.ResourceContents{}, model.ErrNotFound
			}
			return mcp.ResourceContents{URI: uri, MIMEType: mimeType, Text: page(), Meta: meta}, nil
		},
	}
}

var (
	//go:embed page/card.html
	html string
	//go:embed page/card.css
	css string
	//go:embed page/host.js
	hostJS string
	//go:embed page/words.js
	wordsJS string
	//go:embed page/view.js
	viewJS string
	//go:embed page/flow.js
	flowJS string
)

// page returns the card as the one file that a client needs.
var page = sync.OnceValue(func() string {
	return strings.NewReplacer("/* style */", css, "/* script */", hostJS+wordsJS+viewJS+flowJS).Replace(html)
})
