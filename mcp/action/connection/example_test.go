package connection_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// An action reads a file from its caller's own account. Ada has connected one,
// and Bo has not.
func Example() {
	type File struct {
		ID string `json:"id"`
	}
	type Brief struct {
		Text string `json:"text"`
	}
	read := action.New(action.Spec{
		Route: "/briefs/read", Title: "Read a brief.", Description: "Returns the text of one of the user's files.",
		Gate: action.Authenticated, ReadOnly: true, Connection: connection.Google,
	}, func(ctx context.Context, call *action.Call, in File) (Brief, error) {
		text, err := call.Connection().ReadText(ctx, in.ID)
		return Brief{Text: text}, err
	})

	drive := &actiontest.Provider{ // the host's own in production
		Links: map[string]string{"ada": "link-1"},
		Files: map[string]string{"stool": "Three legs, oak."},
	}
	actions, err := action.NewSet(&action.Options{
		Store:       new(action.MemoryStore),
		Connections: map[string]connection.Provider{connection.Google: drive},
	}, action.Plugin{
		Namespace: "briefs",
		Approved:  []action.Permission{action.ConnectionPermission(connection.Google)},
		Actions:   []action.Action{read},
	})
	if err != nil {
		log.Fatal(err)
	}

	post := func(user string) action.Response {
		return actions.Post(context.Background(), mcp.Caller{Subject: user}, "/briefs/read", strings.NewReader(`{"id":"stool"}`))
	}
	fmt.Printf("%s\n", post("ada").Body)
	fmt.Println(post("bo").Status)
	// Output:
	// {"data":{"namespace":"briefs","actionId":"read","input":{"id":"stool"},"output":{"text":"Three legs, oak."}}}
	// 403
}
