package legacy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func Example() {
	handle := func(_ context.Context, _ mcp.Caller, request legacy.Envelope) (json.RawMessage, error) {
		fmt.Println(request.ToolName, request.RequestID, string(request.Payload))
		return json.RawMessage(`{"jobId":"job-1"}`), nil
	}
	reg, err := mcp.NewRegistry(nil, legacy.Tools(handle, legacy.Options{Flags: mcp.FlagsOn(contracts.FlagUnifiedAssets)}))
	if err != nil {
		log.Fatal(err)
	}

	caller := mcp.Caller{Subject: "ops", Capabilities: []string{contracts.CapabilityManagePipeline}}
	result, err := reg.Call(context.Background(), caller, "asset_create_job", []byte(`{"requestId":"r-1","payload":{"kind":"prop"}}`))
	fmt.Println(string(result.StructuredContent), err)
	// Output:
	// asset.create_job r-1 {"kind":"prop"}
	// {"jobId":"job-1"} <nil>
}

func FuzzEnvelope(f *testing.F) {
	conformance.Fuzz(f, "legacy-envelope", schema.Parse[legacy.Envelope])
}

var (
	operator = mcp.Caller{Subject: "ops", Capabilities: []string{"asset.pipeline.mcp.manage"}}
	enabled  = legacy.Options{Flags: mcp.FlagsOn("asset.pipeline.unified-ai-assets.enabled")}
)

func echo(_ context.Context, _ mcp.Caller, request legacy.Envelope) (json.RawMessage, error) {
	return schema.Marshal(request)
}

func newRegistry(t *testing.T, registry mcp.Options, handle legacy.Handler, opts legacy.Options) *mcp.Registry {
	reg, err := mcp.NewRegistry(&registry, legacy.Tools(handle, opts))
	require.NoError(t, err)
	return reg
}

func call(t *testing.T, reg *mcp.Registry, caller mcp.Caller, name, args string) mcp.Result {
	result, err := reg.Call(t.Context(), caller, name, []byte(args))
	require.NoError(t, err)
	return result
}

func TestEitherSpellingIsTheSameTool(t *testing.T) {
	verbs := strings.Fields("create_job upload_source generate_candidate process render_review review promote rollback get_manifest")
	for _, c := range []struct {
		dotted, portable bool
		listed           string
	}{{false, false, "asset_"}, {true, false, "asset."}, {true, true, "asset_"}} {
		reg := newRegistry(t, mcp.Options{Portable: c.portable}, echo, legacy.Options{Flags: enabled.Flags, ListDottedNames: c.dotted})
		list, err := reg.List(t.Context(), operator)
		require.NoError(t, err)
		require.Len(t, list.Tools, len(verbs))
		for i, verb := range verbs {
			require.Equal(t, c.listed+verb, list.Tools[i].Name)
			require.Equal(t, "asset."+verb, legacy.Definitions()[i].Name())
			require.Equal(t, verb == "get_manifest", list.Tools[i].Annotations.ReadOnly)
			for _, prefix := range []string{"asset.", "asset_"} {
				result := call(t, reg, operator, prefix+verb, `{"requestId":" r "}`)
				require.JSONEq(t, `{"toolName":"asset.`+verb+`","requestId":" r "}`, string(result.StructuredContent))
			}
		}
	}
}

func TestAccess(t *testing.T) {
	scoped := mcp.Caller{Subject: "root", Scopes: operator.Capabilities, Superuser: true}
	for code, c := range map[mcp.Code]struct {
		caller mcp.Caller
		opts   legacy.Options
	}{
		mcp.CodeUnauthenticated:  {mcp.Caller{Capabilities: operator.Capabilities}, enabled},
		mcp.CodeDisabled:         {operator, legacy.Options{Flags: mcp.FlagsOn()}},
		mcp.CodePermissionDenied: {scoped, enabled},
	} {
		reg := newRegistry(t, mcp.Options{}, echo, c.opts)
		for _, name := range reg.Names() {
			require.Equal(t, code, call(t, reg, c.caller, name, `{"requestId":"r"}`).Refusal.Code, name)
		}
		list, err := reg.List(t.Context(), c.caller)
		require.NoError(t, err)
		require.Empty(t, list.Tools)
	}
	for _, family := range []mcp.Family{legacy.Tools(nil, enabled), legacy.Tools(echo, legacy.Options{})} {
		require.Error(t, family.Err)
	}
}

func TestThePayloadPassesThrough(t *testing.T) {
	var got json.RawMessage
	reg := newRegistry(t, mcp.Options{Repair: true}, func(_ context.Context, _ mcp.Caller, request legacy.Envelope) (json.RawMessage, error) {
		got = request.Payload
		return []byte(`{}`), nil
	}, enabled)
	for _, payload := range []string{`null`, `""`, `"{}"`, `{"b":null,"a":["5"]}`, `12345678901234567890`} {
		require.False(t, call(t, reg, operator, "asset_process", `{"requestId":"r","payload":`+payload+`}`).IsError)
		require.Equal(t, payload, string(got))
	}
	call(t, reg, operator, "asset_process", `{"requestId":"r"}`)
	require.Nil(t, got)

	for _, args := range []string{``, `{"requestId":" "}`, `{"requestId":"r","toolName":"asset.promote"}`} {
		require.Equal(t, mcp.CodeInvalidArguments, call(t, reg, operator, "asset_process", args).Refusal.Code)
	}
}

func TestAResultIsAnObject(t *testing.T) {
	for _, c := range []struct {
		output string
		err    error
		code   mcp.Code
	}{
		{``, nil, mcp.CodeUnavailable}, {`null`, nil, mcp.CodeUnavailable}, {`[]`, nil, mcp.CodeUnavailable}, {`{"a":`, nil, mcp.CodeUnavailable},
		{`{}`, errors.New("private"), mcp.CodeUnavailable}, {`{}`, &mcp.Error{Code: mcp.CodeConflict}, mcp.CodeConflict},
	} {
		reg := newRegistry(t, mcp.Options{}, func(context.Context, mcp.Caller, legacy.Envelope) (json.RawMessage, error) {
			return []byte(c.output), c.err
		}, enabled)
		require.Equal(t, c.code, call(t, reg, operator, "asset_review", `{"requestId":"r"}`).Refusal.Code, c.output)
	}
}
