package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
)

// A catalog is the one thing that the engine needs from a host.
type catalog []*asset.Asset

func (c catalog) Rankers(context.Context) ([]ranker.Descriptor, error) { return words.Rankers(), nil }

func (c catalog) Search(_ context.Context, q workflow.Query) (hits []workflow.Hit, _ error) {
	wish := words.Parse(q)
	for _, a := range c {
		hits = append(hits, workflow.Hit{Ref: a.Ref, Score: wish.Score(a.Label)})
	}
	return hits, nil
}

func (c catalog) Model(_ context.Context, ref workflow.Ref) (workflow.Model, error) {
	bundle, err := c.find(ref)
	return bundle.Model, err
}

func (c catalog) Read(_ context.Context, ref workflow.Ref, hash contracts.Hash) ([]byte, error) {
	bundle, err := c.find(ref)
	return bundle.Contents[hash], err
}

func (c catalog) find(ref workflow.Ref) (workflow.Bundle, error) {
	for _, a := range c {
		if a.Ref == ref {
			return a.Bundle, nil
		}
	}
	return workflow.Bundle{}, model.ErrNotFound
}

// readFolder measures and draws each model in dir.
func readFolder(ctx context.Context, out io.Writer, dir, licence string) (c catalog, _ error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	folder := asset.Folder{Root: root, Licence: licence}
	skip := func(path string, cause error) { fmt.Fprintf(out, "Skipped %q: %v\n", path, cause) }
	entries, err := folder.List(skip)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "Measuring and drawing the %d models in %s\n\n", len(entries), dir)
	for _, entry := range entries {
		a, scene, err := folder.Load(entry)
		if err == nil {
			err = asset.Draw(ctx, &a.Bundle, scene)
		}
		if err != nil {
			skip(entry.Path, err)
			continue
		}
		c = append(c, a)
	}
	return c, nil
}
