package mcphttp

import (
	"context"
	"maps"
	"net/http"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

// Actions returns the HTTP routes of a set of typed actions: a POST to each
// action's route, and GET /extensions/{namespace}/drafts/{id}. caller says who
// sent a request, given its context; behind [Gate.Protect] it is [Caller].
//
// If your sessions are cookies and there is no gate, wrap the handler in an
// [http.CrossOriginProtection].
func Actions(set *action.Set, caller func(context.Context) mcp.Caller) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		send(w, set.Post(r.Context(), caller(r.Context()), r.URL.Path, r.Body))
	})
	mux.HandleFunc("GET /extensions/{namespace}/drafts/{id}", func(w http.ResponseWriter, r *http.Request) {
		send(w, set.GetDraft(r.Context(), caller(r.Context()), r.PathValue("namespace"), r.PathValue("id")))
	})
	return mux
}

// Proposals returns the routes on which a person decides on a write that an
// action has proposed: GET /proposals/{id}, and a POST to /proposals/{id}/confirm
// or /proposals/{id}/cancel.
//
// Put them where only the person's own session reaches them. Behind the tokens
// that agents hold, an agent could confirm its own proposal. Requests from
// another site's pages are refused.
func Proposals(set *action.Set, caller func(context.Context) mcp.Caller) http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(context.Context, mcp.Caller, string) action.Response{
		"GET /proposals/{id}":          set.GetProposal,
		"POST /proposals/{id}/confirm": set.ConfirmProposal,
		"POST /proposals/{id}/cancel":  set.CancelProposal,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			send(w, answer(r.Context(), caller(r.Context()), r.PathValue("id")))
		})
	}
	return http.NewCrossOriginProtection().Handler(mux)
}

func send(w http.ResponseWriter, response action.Response) {
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body) // it fails only if the client has gone
}
