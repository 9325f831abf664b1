package mcp_test

import (
	"context"
	"encoding/hex"
	"errors"
	"log/slog"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/mcp"
)

// A folder is declared as people write structs for other packages.
type folder struct {
	Kind    string                  `json:"kind" const:"folder"`
	ID      folderID                `json:"id,omitzero" db:"id" doc:"Leave it out for a new folder."`
	Made    time.Time               `json:"made,omitzero" jsonschema:"when it was made"`
	Level   slog.Level              `json:"level,omitempty" enum:"INFO,WARN"`
	Share   float64                 `json:"share,omitempty" exclusiveMinimum:"0" exclusiveMaximum:"1"`
	Icon    []byte                  `json:"icon,omitempty"`
	Value   any                     `json:"value,omitempty"`
	Counts  map[string]int          `json:"counts,omitempty"`
	Note    schema.Optional[string] `json:"note,omitzero"`
	Folders []folder                `json:"folders,omitempty" yaml:"folders"`
}

// A folderID is like a UUID.
type folderID [2]byte

func (id folderID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

func (id *folderID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return errors.New("wrong length")
	}
	_, err := hex.Decode(id[:], text)
	return err
}

func echo[T any]() mcp.Family {
	fn := func(_ context.Context, _ *mcp.Call, in T) (T, error) { return in, nil }
	return mcp.Family{Tools: []mcp.Tool{mcp.ToolFunc("note", "Gives back its input.", fn, nil)}}
}

func TestEverydayStructsAreListedForEveryClient(t *testing.T) {
	canonical := newHost(t, mcp.Options{}, echo[folder]()).descriptor()
	require.Contains(t, string(canonical.InputSchema), `"$defs"`)
	require.NotContains(t, string(canonical.InputSchema), `"const"`)

	portable := newHost(t, mcp.Options{Portable: true}, echo[folder]()).descriptor()
	require.Empty(t, lint.Input(portable.InputSchema))
	require.Empty(t, lint.Output(portable.OutputSchema))
}

func TestEverydayArgumentsAreRepaired(t *testing.T) {
	h := newHost(t, mcp.Options{Portable: true, Repair: true}, echo[folder]())
	for members, want := range map[string]string{
		`"id":"","made":"","level":"","icon":null,"note":null`: `"note":null`,
		`"share":"0.5","value":"5","counts":"{\"a\":\"1\"}"`:   `"share":0.5,"value":"5","counts":{"a":1}`,
		`"folders":[{"kind":"folder","id":"","folders":null}]`: `"folders":[{"kind":"folder"}]`,
	} {
		result, event := h.note(writer(), `{"kind":"folder",`+members+`}`)
		require.Empty(t, event.Faults, members)
		require.JSONEq(t, `{"kind":"folder",`+want+`}`, string(result.StructuredContent))
	}

	_, event := h.note(writer(), `{"kind":"folder","share":1}`)
	require.Equal(t, schema.CodeExclusiveMaximum, event.Faults[0].Code, "the portable schema allows it, but the parser does not")
}

func TestAToolTakesAndGivesObjects(t *testing.T) {
	giving := func(tool mcp.Tool) mcp.Family { return mcp.Family{Tools: []mcp.Tool{tool}} }
	for i, family := range []mcp.Family{
		echo[netip.Addr](), echo[*folder](), echo[map[string]any](),
		giving(mcp.ToolFunc("note", "Tells the time.", func(context.Context, *mcp.Call, noteIn) (time.Time, error) { return time.Now(), nil }, nil)),
		giving(mcp.ToolFunc("note", "Finds a folder.", func(context.Context, *mcp.Call, noteIn) (schema.Optional[folder], error) {
			return schema.Null[folder](), nil
		}, nil)),
	} {
		_, err := mcp.NewRegistry(nil, family)
		require.ErrorContains(t, err, "JSON objects", i)
	}
}
