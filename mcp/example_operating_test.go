package mcp_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"runtime/trace"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ExampleOptions() {
	logger := slog.New(slog.NewTextHandler(os.Stderr, nil))
	observe := func(ctx context.Context, e mcp.Event) {
		switch {
		case e.Code == mcp.CodeUnavailable || e.Code == mcp.CodeOutcomeUnknown:
			logger.ErrorContext(ctx, "failed", "method", e.Method, "tool", e.Tool, "cause", e.Cause)
		case e.Tool == model.ToolConfirm && e.Code == "" && !e.Replayed:
			logger.InfoContext(ctx, "confirmed", "by", e.Caller.Subject, "candidate", e.CandidateID, "approved", e.Approved)
		}
	}

	type taskKey struct{}
	opts := &mcp.Options{
		Begin: func(ctx context.Context, e mcp.Event) context.Context {
			ctx, task := trace.NewTask(ctx, e.Method+" "+e.Tool)
			return context.WithValue(ctx, taskKey{}, task)
		},
		Observe: func(ctx context.Context, e mcp.Event) {
			observe(ctx, e)
			ctx.Value(taskKey{}).(*trace.Task).End()
		},
	}
	opts.ListLifetime = 5 * time.Minute
	opts.ImmutableLifetime = 24 * time.Hour

	list, err := modeltest.NewRegistry(opts).List(context.Background(), modeltest.Caller("ada"))
	fmt.Println(list.TTLMilliseconds, list.Scope, err)
	// Output: 300000 private <nil>
}

func ExampleFamily_Override() {
	tools := model.Tools(modeltest.NewBackend(nil), modeltest.Options())
	tools = tools.Override(model.ToolConfirm, mcp.Override{Destructive: new(true)})

	reg, err := mcp.NewRegistry(nil, tools)
	if err != nil {
		log.Fatal(err)
	}
	list, _ := reg.List(context.Background(), modeltest.Caller("ada"))
	for _, tool := range list.Tools {
		if tool.Name == model.ToolConfirm {
			fmt.Println(tool.Annotations.Destructive)
		}
	}
	// Output: true
}

func ExampleRateLimit() {
	tools := model.Tools(modeltest.NewBackend(nil), modeltest.Options())
	tools.RateLimit = mcp.RateLimit{PerMinute: 120, Burst: 30}
	tools = tools.Override(model.ToolResolve, mcp.Override{RateLimit: mcp.RateLimit{PerMinute: 10, Burst: 3}})

	stopped := time.Now()
	reg, err := mcp.NewRegistry(&mcp.Options{Now: func() time.Time { return stopped }}, tools)
	if err != nil {
		log.Fatal(err)
	}
	for range 4 {
		result, _ := reg.Call(context.Background(), modeltest.Caller("ada"), model.ToolResolve, nil)
		fmt.Println(result.Refusal.Code, result.Refusal.RetryAfter)
	}
	// Output:
	// INVALID_ARGUMENTS 0s
	// INVALID_ARGUMENTS 0s
	// INVALID_ARGUMENTS 0s
	// RATE_LIMITED 6s
}
