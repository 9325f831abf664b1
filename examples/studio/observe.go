package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/assetmcp/assetmcp/mcp"
)

// traceTo has spans written to a file, if one is named. To send them to a
// collector instead, put its exporter in the place of this one.
func (s *studio) traceTo(name string) error {
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("-trace: %w", err)
	}
	s.closers = append(s.closers, file.Close)
	exporter, err := stdouttrace.New(stdouttrace.WithWriter(file))
	if err != nil {
		return err
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	s.tracer = provider.Tracer("studio")
	s.closers = append(s.closers, func() error { return provider.Shutdown(context.Background()) })
	return nil
}

// begin starts the span that encloses a request.
func (s *studio) begin(ctx context.Context, e mcp.Event) context.Context {
	ctx, _ = s.tracer.Start(ctx, strings.TrimSpace(e.Method+" "+e.Tool), trace.WithSpanKind(trace.SpanKindServer))
	return ctx
}

// observe ends that span, and logs a line that says who did what.
func (s *studio) observe(ctx context.Context, e mcp.Event) {
	span := trace.SpanFromContext(ctx)
	defer span.End()
	var line []slog.Attr
	note := func(key string, value any, present bool) {
		if present {
			line = append(line, slog.Any(key, value))
			span.SetAttributes(attribute.String(key, fmt.Sprint(value)))
		}
	}
	note("tool", e.Tool, e.Tool != "")
	note("uri", e.URI, e.URI != "")
	note("subject", e.Caller.Subject, true)
	note("resolution", e.ResolutionID, e.ResolutionID != "")
	note("candidate", e.CandidateID, e.CandidateID != "")
	note("operation", e.Operation, e.Operation != "")
	note("replayed", true, e.Replayed)
	note("approved", true, e.Approved)
	note("repairs", e.Repairs, len(e.Repairs) > 0)
	note("code", e.Code, e.Code != "")
	note("faults", e.Faults, len(e.Faults) > 0)
	note("cause", e.Cause, e.Cause != nil)

	level := slog.LevelInfo
	if e.Code == mcp.CodeUnavailable || e.Code == mcp.CodeOutcomeUnknown {
		level = slog.LevelError
		span.SetStatus(codes.Error, string(e.Code))
	}
	if id := span.SpanContext().TraceID(); id.IsValid() {
		line = append(line, slog.String("trace", id.String()))
	}
	s.log.LogAttrs(ctx, level, e.Method, append(line, slog.Duration("took", e.Duration))...)
}

// warningsOf returns a logger for River, whose routine news would bury ours.
func warningsOf(log *slog.Logger) *slog.Logger { return slog.New(warnings{log.Handler()}) }

type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
