// Package owntool is a tool of a studio's own, which books a review of an asset.
package owntool

import (
	"context"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
)

// A Booking is the tool's input.
type Booking struct {
	Asset string             `json:"asset" minLength:"1" maxLength:"80" description:"The id of the asset."`
	At    time.Time          `json:"at" description:"When the review starts."`
	Note  string             `json:"note,omitempty" maxLength:"200" description:"What to look at."`
	Key   mcp.IdempotencyKey `json:"idempotencyKey"`
}

type booked struct {
	Number int `json:"number" description:"The number of the booking."`
}

// Tools returns the tool. save writes a booking and returns its number.
func Tools(save func(ctx context.Context, who string, b Booking) (int, error), replays idempotency.Store) mcp.Family {
	book := mcp.ToolFunc("book_review", "Books a review of an asset with the art lead.",
		func(ctx context.Context, call *mcp.Call, b Booking) (booked, error) {
			number, err := save(ctx, call.Caller.Subject, b)
			return booked{number}, err
		},
		&mcp.ToolOptions{
			Requires: mcp.Requirements{Scopes: []string{"reviews:write"}},
			Hints:    &mcp.Annotations{}, // it writes, but destroys nothing
			Timeout:  10 * time.Second,
			Replays:  replays,
		})
	return mcp.Family{Tools: []mcp.Tool{book}}
}
