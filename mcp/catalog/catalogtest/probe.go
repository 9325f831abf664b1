package catalogtest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// A probe asks the host's store and the one in memory the same questions.
type probe struct {
	host Store
	twin *Catalog
}

// A question reads a store and writes what matters of the answer as text.
type question func(Store, catalog.Viewer) (string, error)

func admin() catalog.Viewer {
	user := Sample().Users[0]
	return catalog.Viewer{Caller: Caller(user.Name), User: user.User}
}

func everyone() []catalog.Viewer {
	viewers := []catalog.Viewer{admin()}
	for _, user := range suiteData().Users {
		caller := Caller(user.Name)
		caller.Superuser = false
		viewers = append(viewers, catalog.Viewer{Caller: caller, User: user.User})
	}
	return viewers
}

// agree returns the first difference between the two stores' answers.
func (p probe) agree(viewers []catalog.Viewer, about string, ask question) error {
	for _, v := range viewers {
		if got, want := answerOf(ask(p.host, v)), answerOf(ask(p.twin, v)); got != want {
			return fmt.Errorf("%s as %s (superuser %t) gave %s, not %s", about, v.Caller.Subject, v.Caller.Superuser, got, want)
		}
	}
	return nil
}

func answerOf(text string, err error) string {
	for _, sentinel := range []error{catalog.ErrNotFound, catalog.ErrCursor} {
		if errors.Is(err, sentinel) {
			err = sentinel
		}
	}
	if err != nil {
		return fmt.Sprintf("the error %q", err)
	}
	// Sample ids differ only at the end.
	return strings.ReplaceAll(text, strings.TrimSuffix(string(ID(0)), "000"), "#")
}

// agreeOn compares the answers to each input, which is written as JSON.
func agreeOn[In any](p probe, viewers []catalog.Viewer, ask func(Store, catalog.Viewer, In) (string, error), inputs ...string) error {
	for _, input := range inputs {
		if err := p.agree(viewers, input, func(s Store, v catalog.Viewer) (string, error) {
			return ask(s, v, suite.Must(schema.Parse[In]([]byte(input))))
		}); err != nil {
			return err
		}
	}
	return nil
}

// walk follows a list to its end, and writes the ids of each page.
func walk[T any](cursor *catalog.Cursor, key func(T) sortKey, next func() (catalog.Page[T], error)) (string, error) {
	var pages [][]catalog.UUID
	for range 40 {
		page, err := next()
		if err != nil {
			return "", err
		}
		var ids []catalog.UUID
		for _, item := range page.Items {
			ids = append(ids, key(item).id)
		}
		if pages = append(pages, ids); page.Next == "" {
			return fmt.Sprint("the pages ", pages), nil
		}
		if *cursor, err = schema.Normalize(page.Next); err != nil {
			return "", fmt.Errorf("its cursor: %w", err)
		}
	}
	return "", errors.New("the pages do not end")
}

func askTags(ctx context.Context) func(Store, catalog.Viewer, catalog.FindByTagInput) (string, error) {
	return func(s Store, v catalog.Viewer, in catalog.FindByTagInput) (string, error) {
		return walk(&in.Cursor, assetKey, func() (catalog.Page[catalog.AssetRow], error) {
			page, err := s.FindByTag(ctx, v, in)
			for _, row := range page.Items {
				if v.Clearance(row) != catalog.AssetReadable {
					return page, fmt.Errorf("the row of %s is not readable", row.ID)
				}
			}
			return page, err
		})
	}
}

func askCollection(ctx context.Context) func(Store, catalog.Viewer, catalog.GetCollectionInput) (string, error) {
	return func(s Store, v catalog.Viewer, in catalog.GetCollectionInput) (string, error) {
		var detail catalog.CollectionDetail
		var clearances []catalog.Clearance
		pages, err := walk(&in.Cursor, assetKey, func() (_ catalog.Page[catalog.AssetRow], err error) {
			if detail, err = s.Collection(ctx, v, in); err == nil && detail.Hidden {
				err = catalog.ErrNotFound
			}
			for _, row := range detail.Members.Items {
				clearances = append(clearances, v.Clearance(row))
			}
			return detail.Members, err
		})
		// Only these two are visible to everyone, so a backend may omit the others.
		links := map[catalog.UUID]catalog.Relation{}
		for _, r := range detail.Relationships {
			if r.ID == ID(1) || r.ID == ID(201) {
				links[r.ID] = r.Kind
			}
		}
		return fmt.Sprintf("%q with %s, clearances %v and links %v", detail.Name, pages, clearances, links), err
	}
}

func askCollections(ctx context.Context) func(Store, catalog.Viewer, catalog.SearchCollectionsInput) (string, error) {
	return func(s Store, v catalog.Viewer, in catalog.SearchCollectionsInput) (string, error) {
		return walk(&in.Cursor, collectionKey, func() (catalog.Page[catalog.CollectionRow], error) {
			return s.SearchCollections(ctx, v, in)
		})
	}
}

func askPosts(ctx context.Context) func(Store, catalog.Viewer, catalog.FindPostsInput) (string, error) {
	return func(s Store, v catalog.Viewer, in catalog.FindPostsInput) (string, error) {
		return walk(&in.Cursor, postKey, func() (catalog.Page[catalog.PostRow], error) { return s.FindPosts(ctx, v, in) })
	}
}

func askAudit(ctx context.Context) func(Store, catalog.Viewer, catalog.QueryAuditInput) (string, error) {
	return func(s Store, v catalog.Viewer, in catalog.QueryAuditInput) (string, error) {
		var totals []catalog.Count
		pages, err := walk(&in.Cursor, eventKey, func() (catalog.Page[catalog.Event], error) {
			page, total, err := s.QueryAudit(ctx, v, in)
			totals = append(totals, total)
			return page, err
		})
		return fmt.Sprint(pages, " with totals ", totals), err
	}
}
