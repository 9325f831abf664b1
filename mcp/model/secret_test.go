package model_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// printed returns v as fmt, log/slog and encoding/json show it, with all that it wraps.
func printed(t *testing.T, v any) string {
	var text strings.Builder
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%x"} {
		fmt.Fprintf(&text, verb, v)
	}
	slog.New(slog.NewTextHandler(&text, nil)).Info("", "v", v)
	slog.New(slog.NewJSONHandler(&text, nil)).Info("", "v", v)
	text.WriteString(wire(t, v))
	if err, ok := v.(error); ok && errors.Unwrap(err) != nil {
		text.WriteString(printed(t, errors.Unwrap(err)))
	}
	return text.String()
}

func TestTheDownloadURLGoesNowhere(t *testing.T) {
	const path, signature = "Zk3qPathSecret", "Xw9SignatureSecret"
	server := httptest.NewTLSServer(http.NotFoundHandler())
	server.Close()
	in := mcptest.ResolveInput()
	in.SourceFile.DownloadURL = contracts.NewDownloadURL(server.URL + "/" + path + "?sig=" + signature)
	args := mcptest.JSON(in)

	download := func(in model.ResolveInput) error {
		response, err := server.Client().Get(in.SourceFile.DownloadURL.Reveal())
		if err == nil {
			response.Body.Close()
		}
		return err
	}
	require.ErrorContains(t, download(in), signature, "net/http quotes the URL")
	requireClean := func(t *testing.T, values ...any) {
		for _, v := range values {
			text := printed(t, v)
			for _, secret := range []string{path, signature, fmt.Sprintf("%x", signature)} {
				require.False(t, strings.Contains(text, secret), "in a %T", v)
			}
		}
	}
	requireClean(t, in, &in, in.SourceFile, *in.SourceFile, in.SourceFile.DownloadURL, struct{ hidden model.ResolveInput }{in}.hidden.SourceFile)

	for name, c := range map[string]struct {
		resolve func(model.ResolveInput) error
		code    mcp.Code
	}{
		"success":           {func(model.ResolveInput) error { return nil }, ""},
		"error":             {download, mcp.CodeUnavailable},
		"wrapped":           {func(in model.ResolveInput) error { return fmt.Errorf("fetching: %w", download(in)) }, mcp.CodeUnavailable},
		"panic":             {func(in model.ResolveInput) error { panic(download(in)) }, mcp.CodeUnavailable},
		"panic with a text": {func(model.ResolveInput) error { panic("bad signature " + signature) }, mcp.CodeUnavailable},
		"input wiped": {func(in model.ResolveInput) error {
			defer func() { *in.SourceFile = contracts.SourceFile{} }()
			return download(in)
		}, mcp.CodeUnavailable},
		"refusal": {func(in model.ResolveInput) error {
			err := download(in)
			return &mcp.Error{
				Code: mcp.CodeInvalidArguments, Message: err.Error(), Hint: url.QueryEscape(in.SourceFile.DownloadURL.Reveal()),
				Faults: []schema.Fault{{Path: "/sourceFile", Rule: err.Error()}}, Cause: err,
			}
		}, mcp.CodeInvalidArguments},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.backend.onResolve = c.resolve
			require.Equal(t, c.code, h.code(model.ToolResolve, args))
			requireClean(t, h.last, h.last.Cause)
			require.NotErrorAs(t, h.last.Cause, new(*url.Error))

			h = newHost(t)
			h.backend.onResolve = c.resolve
			for range 2 {
				if result := h.call(model.ToolResolve, args); result.IsError {
					requireClean(t, result, result.Refusal)
				} else {
					requireClean(t, string(result.StructuredContent))
				}
			}
			for _, record := range h.store.written {
				requireClean(t, string(record))
			}
		})
	}

	t.Run("previews", func(t *testing.T) {
		h := newHost(t)
		h.backend.previews = func(*review.Images) error { return download(in) }
		requireClean(t, h.call(model.ToolResolve, args), h.last, h.last.Cause)
	})
	t.Run("the cause still answers errors.Is", func(t *testing.T) {
		h := newHost(t)
		h.backend.onResolve = func(in model.ResolveInput) error { return errors.Join(download(in), context.DeadlineExceeded) }
		h.call(model.ToolResolve, args)
		require.ErrorIs(t, h.last.Cause, context.DeadlineExceeded)
	})
	t.Run("bad arguments", func(t *testing.T) {
		h, quoted := newHost(t, withRepair), `"`+in.SourceFile.DownloadURL.Reveal()+`"`
		for _, edit := range []conformance.Edit{
			conformance.Set("/sourceFile/download_url", strings.Replace(quoted, "https", "http", 1)),
			conformance.Set("/sourceFile", quoted), conformance.Set("/sourceFile", `{`+quoted+`:1}`),
			conformance.Set("/request/query", quoted), conformance.Remove("/rightsAttestation"),
		} {
			result := h.call(model.ToolResolve, conformance.Patch(t, args, edit))
			require.Equal(t, mcp.CodeInvalidArguments, codeOf(result))
			requireClean(t, result, result.Refusal, h.last)
		}
		require.Equal(t, []string{"/sourceFile/download_url placeholder"}, faultsOf(h.call(model.ToolResolve, []byte(wire(t, in)))))
	})
}
