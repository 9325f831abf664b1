package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/review"
)

func (s *server) resources() mcp.Resources {
	needs := readRequirements()
	return mcp.Resources{
		Prefix:    "mcp://models/",
		Templates: ResourceTemplates(),
		Access:    func(ctx context.Context, caller mcp.Caller) error { return needs.Check(ctx, s.opts.Flags, caller) },
		Read:      s.read,
	}
}

func (s *server) read(ctx context.Context, caller mcp.Caller, text string) (mcp.ResourceContents, error) {
	uri, err := contracts.ParseResourceURI(text)
	if err != nil {
		return mcp.ResourceContents{}, ErrNotFound
	}
	call, err := s.newCall(caller)
	if err != nil {
		return mcp.ResourceContents{}, err
	}
	mcp.Annotate(ctx, mcp.Details{ResolutionID: string(uri.ResolutionID), CandidateID: string(uri.CandidateID)})
	r, err := s.admit(ctx, call, uri)
	if err != nil {
		return mcp.ResourceContents{}, plainNotFound(err)
	}
	promoted := uri.ResolutionID == ""
	if uri.View != "" {
		png, err := s.original(ctx, call, uri, r)
		return mcp.ResourceContents{URI: text, MIMEType: review.MIMEType, Blob: png, Immutable: promoted}, plainNotFound(err)
	}
	body, err := s.document(ctx, call, uri, r)
	return mcp.ResourceContents{URI: text, MIMEType: jsonType, Text: string(body), Immutable: promoted}, plainNotFound(err)
}

// admit checks that a staged resource is the requester's, and returns its
// record; or that a catalogue resource is of a promoted version.
func (s *server) admit(ctx context.Context, call Call, uri contracts.ResourceURI) (Record, error) {
	if uri.ResolutionID != "" {
		return s.record(ctx, call, uri.ResolutionID)
	}
	promoted, err := s.backend.Promoted(ctx, call, uri.AssetID, uri.Version)
	if err == nil && !promoted {
		err = ErrNotFound
	}
	return Record{}, err
}

func (s *server) original(ctx context.Context, call Call, uri contracts.ResourceURI, r Record) ([]byte, error) {
	png, err := s.backend.Original(ctx, call, uri)
	if err != nil {
		return nil, err
	}
	png = bytes.Clone(png) // what is checked is what is sent
	if err := review.CheckOriginal(png, &s.opts.Images); err != nil {
		return nil, fmt.Errorf("model: the original: %w", err)
	}
	// A confirmation repeats these hashes, so the pictures must be those.
	if shown := r.Output.Review; shown != nil && slices.ContainsFunc(shown.Views[:], func(v review.View) bool {
		return uri.Matches(string(v.Original.URI)) && v.Original.SHA256 != contracts.HashOf(png)
	}) {
		return nil, errors.New("model: the original does not have the hash that its review gives")
	}
	return png, nil
}

func (s *server) document(ctx context.Context, call Call, uri contracts.ResourceURI, r Record) (json.RawMessage, error) {
	if uri.Template == contracts.ResolutionTemplate {
		return r.body()
	}
	manifest, err := s.backend.Manifest(ctx, call, uri)
	if err != nil {
		return nil, err
	}
	return manifest.Body(uri)
}
