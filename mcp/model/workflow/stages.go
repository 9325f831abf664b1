package workflow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// newImport returns the candidate that a source is to become.
func (e *Engine) newImport(r *resolution, work model.Work, source Source, from review.Provenance) *candidate {
	from.ContentHash, from.CapturedAt = contracts.HashOf(source.Data), contracts.TimestampOf(e.now())
	return &candidate{ID: r.candidateID(strconv.Itoa(r.current().Search.Fetches)), Work: work, Source: source, Model: Model{Provenance: from}}
}

// importOf returns an import as the host sees it, without its contents.
func (r *resolution) importOf(c *candidate) *Import {
	return &Import{Bundle{Model: c.Model}, c.Manifest, r.id(), c.ID, c.Source, c.Attestation}
}

// open is like importOf, and reads the staged contents.
func (e *Engine) open(ctx context.Context, r *resolution, c *candidate) (*Import, error) {
	in := r.importOf(deepCopy(c))
	in.Contents = map[contracts.Hash][]byte{}
	source := c.Model.Provenance.ContentHash
	for _, hash := range append(c.Model.hashes(), source) {
		if in.Contents[hash] != nil {
			continue
		}
		data, err := e.cfg.Store.File(ctx, r.id(), hash)
		if err != nil {
			err = fmt.Errorf("workflow: reading a staged file: %w", err)
			if !errors.Is(err, ErrNotStored) {
				err = storeError{err}
			}
			return nil, err
		}
		in.Contents[hash] = data
	}
	in.Source.Data = in.Contents[source]
	return in, nil
}

// requireFlags returns the verdict on an import whose kind of work is switched off.
func (e *Engine) requireFlags(ctx context.Context, r *resolution, c *candidate) error {
	ok, err := allows(ctx, e.call(r), c)
	if !ok && err == nil {
		return &Verdict{Reason: reasonDisabled}
	}
	return err
}

// importStage runs one method of the importer, checks what that should have
// added, stages any new contents and moves on.
func (e *Engine) importStage(ctx context.Context, r *resolution, run func(Importer, context.Context, *Import) error, check func(*Import) error, next contracts.State) error {
	c := r.current().Search.Import
	if err := e.requireFlags(ctx, r, c); err != nil {
		return err
	}
	in, err := e.open(ctx, r, c)
	if err != nil {
		return err
	}
	staged := maps.Clone(in.Contents)
	if err := run(e.cfg.Importer, ctx, in); err != nil {
		return err
	}
	in.Provenance, in.ResolutionID, in.CandidateID = c.Model.Provenance, r.id(), c.ID
	if err := errors.Join(check(in), in.checkContents()); err != nil {
		return unfit(err)
	}
	c.Model, c.Manifest = in.Model, in.Manifest
	for _, hash := range c.Model.hashes() {
		if staged[hash] == nil {
			r.stage(hash, in.Contents[hash])
		}
	}
	return r.current().move(next, "")
}

func (e *Engine) scan(ctx context.Context, r *resolution) error {
	return e.importStage(ctx, r, Importer.Scan, checkScanned, processing)
}

func (e *Engine) process(ctx context.Context, r *resolution) error {
	return e.importStage(ctx, r, Importer.Process, checkProcessed, rendering)
}

func (e *Engine) render(ctx context.Context, r *resolution) error {
	return e.importStage(ctx, r, Importer.Render, checkRendered, evaluating)
}

func checkScanned(in *Import) error {
	if in.Gates.MalwareScan == nil {
		return errors.New("Importer.Scan must set Gates.MalwareScan")
	}
	return nil
}

func checkProcessed(in *Import) error {
	var f schema.Faults
	f.Check(in.Gates.TechnicalValidation != nil, "/gates/technicalValidation", schema.CodeRequired, "must be set by Importer.Process")
	_, err := schema.Normalize(in.Profile)
	f.Include("/technicalProfile", err)
	return errors.Join(checkScanned(in), f.Err())
}

func checkRendered(in *Import) (err error) {
	if err := errors.Join(checkProcessed(in), in.checkViews()); err != nil {
		return err
	}
	if in.Model, err = schema.Normalize(in.Model); err != nil || in.Manifest == nil {
		return err
	}
	return checkManifest(in)
}

// evaluate scores the import, and keeps it, drops it or holds it for a reviewer.
func (e *Engine) evaluate(ctx context.Context, r *resolution) error {
	return e.withQuery(ctx, r, func(q Query) error {
		rev := r.current()
		c := rev.Search.Import
		miss, err := e.assessImport(ctx, r, q, c)
		if err != nil {
			return err
		}
		best, err := e.bestKept(ctx, r)
		switch {
		case err != nil:
			return err
		case miss != "":
			rev.Search.missed(miss)
		case !c.Model.needsReview():
			rev.Search.keepImport()
		case best == nil || compareCandidates(c, best) < 0: // otherwise a review would be wasted
			return rev.move(awaitingReview, "")
		}
		return e.carryOn(ctx, r, q)
	})
}

// keepImport makes the import in hand one of those that may be offered.
func (s *search) keepImport() {
	// The catalogue is only the fallback for an attached file that will not do.
	s.Kept, s.CatalogDone = append(s.Kept, s.Import), true
}

// assessImport is like [candidate.assess], with the importer's score.
func (e *Engine) assessImport(ctx context.Context, r *resolution, q Query, c *candidate) (miss contracts.ReasonCode, err error) {
	if ok, err := allows(ctx, e.call(r), c); !ok {
		return reasonDisabled, err
	}
	if r.rejects(c) {
		return reasonNoMatch, nil
	}
	if c.Model.isBlocked() {
		return reasonRightsRefused, nil
	}
	in, err := e.open(ctx, r, c)
	if err != nil {
		return "", err
	}
	score, err := e.cfg.Importer.Score(ctx, in, q)
	if err != nil {
		return "", err
	}
	miss, err = c.assess(q, score)
	return miss, unfit(err)
}

// promote publishes the confirmed import, and completes the revision once the
// catalogue can serve it.
func (e *Engine) promote(ctx context.Context, r *resolution) error {
	rev := r.current()
	c := rev.Shown
	if err := e.requireFlags(ctx, r, c); err != nil {
		return err
	}
	in, err := e.open(ctx, r, c)
	if err != nil {
		return err
	}
	ref, err := e.cfg.Catalog.(Publisher).Publish(ctx, Publication{in.Bundle, rev.Confirmation, deepCopy(rev.Request), c.Source.Name, slices.Clone(r.History)})
	if err != nil {
		return err
	}
	published, err := e.published(ctx, ref)
	if err != nil {
		return fmt.Errorf("the catalogue cannot serve what it has published: %w", err)
	}
	if published.Model.ContentHash != c.Model.ContentHash || published.Model.Kind != c.Model.Kind {
		return errors.New("the catalogue has published another model than the one that was confirmed")
	}
	for _, hash := range published.Model.pictureHashes() {
		if _, err := e.read(ctx, "", published, hash); err != nil {
			return fmt.Errorf("the catalogue cannot serve what it has published: %w", err)
		}
	}
	rev.Final = &ref
	return rev.move(completed, "")
}
