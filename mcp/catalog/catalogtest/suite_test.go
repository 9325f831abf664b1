package catalogtest_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

func ExampleTestBackend() {
	err := catalogtest.TestBackend(context.Background(), func(_ context.Context, data catalogtest.Data) (catalogtest.Store, error) {
		return catalogtest.NewCatalog(data), nil // a host loads data into a scratch database
	})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleTools() {
	reg, _ := mcp.NewRegistry(nil, catalogtest.Tools(nil))
	list, err := reg.List(context.Background(), catalogtest.Caller("ada"))
	fmt.Println(len(list.Tools), err)
	// Output: 9 <nil>
}

func TestALocalAssetOutranksACachedNamesake(t *testing.T) {
	data := catalogtest.Sample()
	door, sketch := data.Assets[8], data.Assets[8]
	door.ID, sketch.ID = catalogtest.ID(1), catalogtest.ID(6)
	data.Assets = slices.Concat([]catalogtest.Asset{door}, data.Assets, []catalogtest.Asset{sketch})
	c, cy := catalogtest.NewCatalog(data), catalog.Viewer{User: catalog.User{Ref: 3}}

	rows, err := c.Assets(t.Context(), cy, []catalog.UUID{door.ID})
	require.NoError(t, err)
	require.Len(t, rows, 1)
	assert.EqualValues(t, "Oak door", rows[0].Title)

	visible, err := c.Visible(t.Context(), cy, catalog.KindAsset, []catalog.UUID{sketch.ID})
	require.NoError(t, err)
	assert.Empty(t, visible, "the local sketch is private")
}

// flaws lists, for each check, the flaws of a flawedCatalog that it must catch.
var flaws = map[string][]string{
	"user": {"no teams", "only the first team"},
	"clearance": {
		"everyone is admin", "no shares", "keeps deleted", "no team ids", "any team reads",
		"no team is a team", "teammates read restricted", "teammates read embargoed",
		"teammates see private", "remote owner is local", "ignores the state deleted",
	},
	"records":           {"guarded fields are open", "no usernames", "embargo is team"},
	"list-records":      {"no origins", "no memberships", "no covers"},
	"collection-fields": {"guarded fields are open"},
	"visible": {
		"all visible", "everyone is admin", "ignores the state deleted", "posts ignore the state deleted",
		"remote owner is local",
	},
	"many-ids":     {"fails above 999 ids", "fails above 10,000 ids", "drops ids after 999"},
	"remote-owner": {"names a remote owner locally"},
	"tag-filters":  {"tags fold case", "all is any", "ignores status"},
	"tag-visibility": {
		"filters after paging", "keeps deleted", "any team reads", "teammates read restricted",
		"remote owner is local", "ignores the state deleted",
	},
	"paging":     {"oldest first", "ignores limit", "endless pages", "cursor holds the limit"},
	"bad-cursor": {"ignores cursor", "cursor error of its own"},
	"similarity": {
		"other metric", "finds federated", "hides no embedding", "any team reads",
		"teammates read restricted", "ignores the state deleted", "similarity fails",
	},
	"collection": {
		"sorts members", "drops withheld members", "everyone is admin", "no relationships",
		"any team reads", "ignores the state deleted",
	},
	"collection-search": {"wildcards", "absent matches", "everyone is admin"},
	"posts":             {"posts ignore the state deleted", "ignores author", "everyone is admin"},
	"remotes":           {"ignores host", "remote owner is local"},
	"audit-query":       {"total of page", "ignores token", "exclusive until"},
	"audit-record":      {"loses events", "loses metadata", "pages by offset"},
}

func TestBackendCatchesFlaws(t *testing.T) {
	run := func(flaw string) error {
		return catalogtest.TestBackend(t.Context(), func(_ context.Context, data catalogtest.Data) (catalogtest.Store, error) {
			return newFlawedCatalog(flaw, data), nil
		})
	}
	require.NoError(t, run(""), "without a flaw the store must pass")
	require.NoError(t, run("has no similarity search"))
	failed := map[string][]string{} // by flaw, since one flaw may prove several checks
	for check, flaws := range flaws {
		for _, flaw := range flaws {
			t.Run(check+"/"+flaw, func(t *testing.T) {
				if failed[flaw] == nil {
					failed[flaw] = suitetest.Failed(t, run(flaw))
				}
				assert.Contains(t, failed[flaw], check)
			})
		}
	}
}

func TestBackendReportsPanicsInEveryCheck(t *testing.T) {
	err := catalogtest.TestBackend(t.Context(), func(context.Context, catalogtest.Data) (catalogtest.Store, error) {
		return flawedCatalog{}, nil
	})
	assert.ElementsMatch(t, slices.Collect(maps.Keys(flaws)), suitetest.Failed(t, err), "every check needs a flaw that proves it")
}

func TestBackendNeedsItsData(t *testing.T) {
	failure := errors.New("no database")
	assert.Error(t, catalogtest.TestBackend(t.Context(), nil))
	assert.ErrorIs(t, catalogtest.TestBackend(t.Context(), func(context.Context, catalogtest.Data) (catalogtest.Store, error) {
		return nil, failure
	}), failure)
}
