package action

import (
	"context"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// A Broker reads from the caller's own account at a provider, and proposes
// writes to it. It gives out no credentials and fetches no URL.
type Broker struct{ call *Call }

// Connection returns the broker of the action's [Spec.Connection]. If the action
// declares none, the broker refuses everything.
func (c *Call) Connection() Broker { return Broker{c} }

func notConnected() error {
	return &mcp.Error{
		Code: mcp.CodePermissionDenied, Message: "This action needs a user's own, approved connection to another service.",
		Hint: "Do not retry. Tell the user to connect their account, or to ask an administrator.",
	}
}

// use runs op if the connection with which the call began is still active.
func use[T any](ctx context.Context, b Broker, op func(context.Context, connection.Provider, connection.Link) (T, error)) (T, error) {
	return during(ctx, b.call, func(ctx context.Context) (zero T, _ error) {
		link := b.call.link
		if link.ID == "" {
			return zero, notConnected()
		}
		provider := b.call.set.opts.Connections[b.call.endpoint.Connection]
		switch id, err := provider.Active(ctx, link.User); {
		case err != nil:
			return zero, err
		case id != link.ID:
			return zero, notConnected()
		}
		return op(ctx, provider, link)
	})
}

// useFile is use for an op on one file, whose id must not be able to lead a
// provider's request to another address.
func useFile[T any](ctx context.Context, b Broker, id string, op func(context.Context, connection.Provider, connection.Link) (T, error)) (zero T, _ error) {
	if strings.Trim(id, ".") == "" || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`/\?#%`, r) }) {
		return zero, &mcp.Error{Code: mcp.CodeInvalidArguments, Message: "A file is named by its id, not by a URL or a path.", Hint: "List the files to find the id."}
	}
	return use(ctx, b, op)
}

// ListFiles returns one page of the user's files.
func (b Broker) ListFiles(ctx context.Context, q connection.FileQuery) (connection.FileList, error) {
	return use(ctx, b, func(ctx context.Context, p connection.Provider, link connection.Link) (connection.FileList, error) {
		return p.ListFiles(ctx, link, q)
	})
}

// ReadText returns the text of a file.
func (b Broker) ReadText(ctx context.Context, fileID string) (string, error) {
	return useFile(ctx, b, fileID, func(ctx context.Context, p connection.Provider, link connection.Link) (string, error) {
		return p.ReadText(ctx, link, fileID)
	})
}

// DescribeSheet returns the title and tabs of a spreadsheet.
func (b Broker) DescribeSheet(ctx context.Context, fileID string) (connection.Sheet, error) {
	return useFile(ctx, b, fileID, func(ctx context.Context, p connection.Provider, link connection.Link) (connection.Sheet, error) {
		return p.DescribeSheet(ctx, link, fileID)
	})
}

// ReadCells returns a range of a spreadsheet, row by row.
func (b Broker) ReadCells(ctx context.Context, fileID, cellRange string) ([][]string, error) {
	return useFile(ctx, b, fileID, func(ctx context.Context, p connection.Provider, link connection.Link) ([][]string, error) {
		return p.ReadCells(ctx, link, fileID, cellRange)
	})
}
