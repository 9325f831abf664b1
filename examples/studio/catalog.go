package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// A catalog keeps the published models in the database, with a copy of their
// files, so that a version stays as it is whatever happens in the folder.
type catalog struct {
	db    *database
	index *indexer // nil in a reviewer's command
}

func (c *catalog) Model(ctx context.Context, ref workflow.Ref) (m workflow.Model, err error) {
	var text []byte
	err = c.db.QueryRowContext(ctx, `SELECT model FROM studio_versions WHERE asset = $1 AND version = $2 AND withdrawn IS NULL`,
		ref.AssetID, ref.Version).Scan(&text)
	if err != nil {
		return m, notFound(err)
	}
	err = json.Unmarshal(text, &m)
	return m, err
}

func (c *catalog) Read(ctx context.Context, _ workflow.Ref, hash contracts.Hash) (data []byte, err error) {
	err = c.db.QueryRowContext(ctx, `SELECT data FROM studio_contents WHERE hash = $1`, hash).Scan(&data)
	return data, notFound(err)
}

func notFound(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return model.ErrNotFound
	}
	return err
}

// Publish names the asset after the operation, so a repeat adds nothing.
func (c *catalog) Publish(ctx context.Context, p workflow.Publication) (workflow.Ref, error) {
	title := string(p.Credit.Title)
	a := &asset.Asset{
		Ref:    workflow.Ref{AssetID: asset.ID(title, string(p.Operation)), Version: "1"},
		Bundle: p.Bundle,
		Label:  words.NewLabel(title, asset.Stem(p.SourceName), words.Wanted(string(p.Request.Query))),
	}
	return a.Ref, c.put(ctx, a, origin{history: p.History})
}

// An origin is where an asset came from: a file in the folder, or an attachment.
type origin struct {
	path    string
	history []workflow.Act
}

// put makes a version one that is published, in place of any other from the same
// file. Of a version that it has already, it keeps the facts and the views.
func (c *catalog) put(ctx context.Context, a *asset.Asset, from origin) error {
	facts, err1 := json.Marshal(a.Model)
	history, err2 := json.Marshal(from.history)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	var b batch
	if from.path != "" {
		b = withdrawal(from.path)
	}
	b.add(`INSERT INTO studio_versions VALUES ($1, $2, $3, $4, $5, $6, $7, NULL)
		ON CONFLICT (asset, version) DO UPDATE SET stamp = excluded.stamp, withdrawn = NULL`,
		a.AssetID, a.Version, string(facts), string(history), from.path, strings.Join(a.FileNames(), "\n"), a.Stamp)
	for _, hash := range slices.Sorted(maps.Keys(a.Contents)) { // in one order, or two replicas could deadlock
		b.add(`INSERT INTO studio_contents VALUES ($1, $2) ON CONFLICT DO NOTHING`, hash, a.Contents[hash])
		b.add(`INSERT INTO studio_uses VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, a.AssetID, a.Version, hash)
	}
	title, label := strings.Join(a.Label.Title, " "), strings.Join(a.Label.All, " ")
	for _, term := range a.Label.All {
		b.add(`INSERT INTO studio_terms VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, term, a.AssetID, a.Version, title, label)
	}
	return c.db.commit(ctx, b)
}

// withdrawal takes the model of a file out of the catalogue. Its contents stay
// for the resolutions that have shown it.
func withdrawal(path string) (b batch) {
	b.add(`UPDATE studio_versions SET withdrawn = $1 WHERE path = $2 AND withdrawn IS NULL`, time.Now().Unix(), path)
	b.add(`DELETE FROM studio_terms WHERE (asset, version) IN (SELECT asset, version FROM studio_versions WHERE path = $1)`, path)
	return b
}

// prune deletes the versions that were withdrawn before the given time.
func (c *catalog) prune(ctx context.Context, before time.Time) error {
	var b batch
	b.add(`DELETE FROM studio_versions WHERE withdrawn < $1`, before.Unix())
	b.add(`DELETE FROM studio_contents WHERE NOT EXISTS (SELECT 1 FROM studio_uses WHERE studio_uses.hash = studio_contents.hash)`)
	return c.db.commit(ctx, b)
}
