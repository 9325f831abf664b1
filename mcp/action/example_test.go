package action_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

func Example() {
	type Order struct {
		Legs int    `json:"legs" title:"Legs" minimum:"1" maximum:"8"`
		Wood string `json:"wood" enum:"oak,pine"`
	}
	type Price struct {
		Cents int `json:"cents" minimum:"0"`
	}
	quote := action.New(action.Spec{
		Route: "/props/quote", Title: "Quote a stool.", Description: "Prices one stool in cents.",
		Gate: action.Authenticated, ReadOnly: true,
	}, func(_ context.Context, _ *action.Call, in Order) (Price, error) {
		return Price{Cents: 900 + 250*in.Legs}, nil
	})

	actions, err := action.NewSet(nil, action.Plugin{Namespace: "props", Actions: []action.Action{quote}})
	if err != nil {
		log.Fatal(err)
	}
	reg, err := mcp.NewRegistry(nil, actions.Tools())
	if err != nil {
		log.Fatal(err)
	}

	ctx, caller := context.Background(), mcp.Caller{Subject: "ada"}
	result, _ := reg.Call(ctx, caller, "plugin_props__quote", []byte(`{"legs":3,"wood":"oak"}`))
	fmt.Println(result.Content[0].Text)
	response := actions.Post(ctx, caller, "/props/quote", strings.NewReader(`{"legs":0,"wood":"oak"}`))
	fmt.Println(response.Status)
	// Output:
	// {"namespace":"props","actionId":"quote","input":{"legs":3,"wood":"oak"},"output":{"cents":1650}}
	// 400
}

// A handler checks what tags cannot say, and names the field that is wrong.
func ExampleHandler() {
	type Choice struct {
		Asset string `json:"asset"`
	}
	pick := func(_ context.Context, _ *action.Call, in Choice) (Choice, error) {
		id, err := schema.Normalize(contracts.AssetID(in.Asset))
		var faults schema.Faults
		faults.Include("/asset", err)
		return Choice{Asset: string(id)}, mcp.InvalidArguments(faults.Err())
	}

	_, err := pick(context.Background(), nil, Choice{Asset: "Oak stool"})
	refusal := mcp.Refusal(err)
	fmt.Println(action.Status(refusal), refusal.Faults[0].Path)
	// Output: 400 /asset
}

func ExampleSet_Post() {
	actions, err := action.NewSet(nil, routed("props", "/props/ping"))
	if err != nil {
		log.Fatal(err)
	}
	verify := func(*http.Request) mcp.Caller { return mcp.Caller{Subject: "ada"} } // the host's own sessions

	send := func(w http.ResponseWriter, response action.Response) {
		maps.Copy(w.Header(), response.Header)
		w.WriteHeader(response.Status)
		_, _ = w.Write(response.Body)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		send(w, actions.Post(r.Context(), verify(r), r.URL.Path, r.Body))
	})
	mux.HandleFunc("GET /extensions/{namespace}/drafts/{id}", func(w http.ResponseWriter, r *http.Request) {
		send(w, actions.GetDraft(r.Context(), verify(r), r.PathValue("namespace"), r.PathValue("id")))
	})

	recorder := httptest.NewRecorder()
	mux.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/props/ping", strings.NewReader("{}")))
	fmt.Println(recorder.Code, recorder.Body)
	// Output: 200 {"data":{"namespace":"props","actionId":"ping","input":{},"output":{}}}
}

func ExampleSet_OpenAPI() {
	actions, err := action.NewSet(nil, routed("props", "/props/ping"))
	if err != nil {
		log.Fatal(err)
	}
	document := actions.OpenAPI(&action.OpenAPIOptions{Title: "Props", Server: "https://props.example.com/api"})

	var api struct{ Paths map[string]json.RawMessage }
	if err := json.Unmarshal(document, &api); err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(api.Paths)))
	// Output: [/props/ping]
}

// A token that lacks the write scope can use only the read-only actions.
func ExampleOptions() {
	actions, err := action.NewSet(&action.Options{
		Store:      new(action.MemoryStore),
		WriteScope: "props:write",
		Timeout:    30 * time.Second,
		MaxDrafts:  10_000,
	}, routed("props", "/props/restock"))
	if err != nil {
		log.Fatal(err)
	}
	for _, scopes := range [][]string{nil, {"props:write"}} {
		caller := mcp.Caller{Subject: "ada", Superuser: true, Scopes: scopes}
		fmt.Println(actions.Post(context.Background(), caller, "/props/restock", http.NoBody).Status)
	}
	// Output:
	// 403
	// 200
}

func ExampleBroker_ProposeWrite() {
	drive := &actiontest.Provider{Links: map[string]string{"ada": "link-1"}}
	var proposal action.Proposal
	trash := action.New(action.Spec{
		Route: "/notes/trash", Title: "Trash the notes.", Description: "Proposes to trash the notes file.",
		Gate: action.Authenticated, Connection: connection.Google,
	}, func(ctx context.Context, call *action.Call, _ struct{}) (_ action.Proposal, err error) {
		proposal, err = call.Connection().ProposeWrite(ctx, connection.Write{Operation: connection.TrashFile, Arguments: []byte(`{"fileId":"notes"}`)})
		return proposal, err
	})
	actions, err := action.NewSet(
		&action.Options{Store: new(action.MemoryStore), Connections: map[string]connection.Provider{connection.Google: drive}},
		action.Plugin{Namespace: "notes", Approved: []action.Permission{action.ConnectionPermission(connection.Google)}, Actions: []action.Action{trash}},
	)
	if err != nil {
		log.Fatal(err)
	}

	ctx, caller := context.Background(), mcp.Caller{Subject: "ada"}
	fmt.Println(actions.Post(ctx, caller, "/notes/trash", http.NoBody).Status, "writes:", len(drive.Sent()))
	for range 2 {
		fmt.Println(actions.ConfirmProposal(ctx, caller, proposal.ID).Status, "writes:", len(drive.Sent()))
	}
	// Output:
	// 200 writes: 0
	// 200 writes: 1
	// 404 writes: 1
}
