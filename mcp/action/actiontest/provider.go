package actiontest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// A Provider is a [connection.Provider] in memory, whose users all see the same
// files. Its fields must not change during a call.
//
// A write's arguments may have a "fileId", which is its target, and the target's
// fingerprint follows its text. Writes are recorded, not applied. As a sheet, a
// file is one tab with a row for each line and commas between cells, and every
// range is the whole tab.
type Provider struct {
	Links map[string]string // the active connection's id, by user
	Files map[string]string // text by id, which is also the name

	mu   sync.Mutex
	sent []connection.Write
}

// Sent returns every write that was sent, oldest first.
func (p *Provider) Sent() []connection.Write {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.sent)
}

// Active implements [connection.Provider].
func (p *Provider) Active(_ context.Context, user string) (string, error) {
	return p.Links[user], nil
}

// ListFiles implements [connection.Provider].
func (p *Provider) ListFiles(_ context.Context, _ connection.Link, q connection.FileQuery) (list connection.FileList, _ error) {
	for _, id := range slices.Sorted(maps.Keys(p.Files)) {
		if strings.Contains(id, q.Search) {
			list.Files = append(list.Files, connection.File{ID: id, Name: id, MIMEType: "text/plain"})
		}
	}
	return list, nil
}

// ReadText implements [connection.Provider].
func (p *Provider) ReadText(_ context.Context, _ connection.Link, fileID string) (string, error) {
	text, ok := p.Files[fileID]
	if !ok {
		return "", &mcp.Error{Code: mcp.CodeNotFound}
	}
	return text, nil
}

// DescribeSheet implements [connection.Provider].
func (p *Provider) DescribeSheet(ctx context.Context, link connection.Link, fileID string) (connection.Sheet, error) {
	rows, err := p.ReadCells(ctx, link, fileID, "")
	if err != nil {
		return connection.Sheet{}, err
	}
	tab := connection.Tab{Title: fileID, Rows: len(rows)}
	for _, row := range rows {
		tab.Columns = max(tab.Columns, len(row))
	}
	return connection.Sheet{Title: fileID, Tabs: []connection.Tab{tab}}, nil
}

// ReadCells implements [connection.Provider].
func (p *Provider) ReadCells(ctx context.Context, link connection.Link, fileID, _ string) (rows [][]string, _ error) {
	text, err := p.ReadText(ctx, link, fileID)
	for line := range strings.Lines(text) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), ","))
	}
	return rows, err
}

// Preview implements [connection.Provider].
func (p *Provider) Preview(_ context.Context, _ connection.Link, w connection.Write) (connection.Preview, error) {
	var args struct {
		FileID string `json:"fileId"`
	}
	if json.Unmarshal(w.Arguments, &args) != nil {
		return connection.Preview{}, &mcp.Error{Code: mcp.CodeInvalidArguments, Faults: []schema.Fault{{Path: "/fileId", Code: schema.CodeType, Rule: "must be a string"}}}
	}
	return connection.Preview{
		Title: string(w.Operation), Target: args.FileID, Content: string(w.Arguments),
		Fingerprint: fmt.Sprintf("%x", sha256.Sum256([]byte(p.Files[args.FileID]))),
	}, nil
}

// Send implements [connection.Provider].
func (p *Provider) Send(_ context.Context, _ connection.Link, w connection.Write, _ string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent = append(p.sent, w)
	return nil
}
