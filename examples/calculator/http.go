package main

import (
	"maps"
	"net/http"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

// mount adds the routes of the actions and their drafts to mux.
func mount(mux *http.ServeMux, actions *action.Set, caller func(*http.Request) mcp.Caller) {
	mux.HandleFunc("POST /calculator/", func(w http.ResponseWriter, r *http.Request) {
		send(w, actions.Post(r.Context(), caller(r), r.URL.Path, r.Body))
	})
	mux.HandleFunc("GET /extensions/{namespace}/drafts/{id}", func(w http.ResponseWriter, r *http.Request) {
		send(w, actions.GetDraft(r.Context(), caller(r), r.PathValue("namespace"), r.PathValue("id")))
	})
}

func send(w http.ResponseWriter, response action.Response) {
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body) // it fails only if the client has gone
}
