package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// checkPage refuses a backend's answer that failed or is longer than was asked.
func checkPage[T any](items []T, limit int, err error) error {
	if err == nil && len(items) > limit {
		return fmt.Errorf("catalog: the host returned %d items for a limit of %d", len(items), limit)
	}
	return hostError(err)
}

// maxReads bounds the work for one page of a backend that does not filter.
const maxReads = 100

// fillPage returns a page of the rows to keep. Where it drops some, it moves
// paging on and reads again: a short page would show that they exist, and a
// cursor that ends on one would name it.
func fillPage[T any](paging *Paging, read func() (Page[T], error), keep func(T) bool) (Page[T], error) {
	var kept []T
	limit := paging.Limit
	for range maxReads {
		page, err := read()
		if err := checkPage(page.Items, paging.Limit, err); err != nil {
			return Page[T]{}, err
		}
		all := len(kept) + len(page.Items)
		for _, row := range page.Items {
			if keep(row) {
				kept = append(kept, row)
			}
		}
		if len(kept) == all || page.Next == "" {
			return Page[T]{kept, page.Next}, nil
		}
		*paging = Paging{Limit: limit - len(kept), Cursor: page.Next}
	}
	return Page[T]{}, fmt.Errorf("catalog: no full page after %d reads; the backend must filter before it pages", maxReads)
}

// An idSet holds ids in lower case.
type idSet map[UUID]bool

func (s idSet) hides(id UUID) bool { return !s[id.lower()] }

// visible asks the backend which of the ids the viewer may know of.
func (c *call) visible(ctx context.Context, kind RecordKind, ids []UUID) (idSet, error) {
	if ids = sortedIDs(ids); len(ids) > 0 && ids[0] == "" {
		ids = ids[1:] // an absent optional id
	}
	set := idSet{}
	if len(ids) == 0 {
		return set, nil
	}
	ids, err := c.backend.Visible(ctx, c.viewer, kind, ids)
	for _, id := range ids {
		set[id.lower()] = true
	}
	return set, hostError(err)
}

// concealed returns the error of a look-up by id, or [ErrNotFound] if one of the
// ids is hidden. A backend's "forbidden", or its complaint about a cursor, would
// tell a hidden record from a missing one.
func (c *call) concealed(ctx context.Context, err error, kind RecordKind, ids ...UUID) error {
	if err == nil || errors.Is(err, ErrNotFound) {
		return err
	}
	visible, failure := c.visible(ctx, kind, ids)
	switch {
	case failure != nil:
		return failure
	case slices.ContainsFunc(ids, visible.hides):
		return ErrNotFound
	}
	return err
}
