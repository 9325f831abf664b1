// Package connection is what a host implements so that actions can use a
// person's own account at another service, without ever holding its credentials.
//
//	action.Options{Connections: map[string]connection.Provider{connection.Google: drive}}
//
// Handlers read through an action.Broker. They cannot write: they propose a
// [Write], which the person confirms outside MCP.
package connection

import (
	"context"
	"encoding/json"
)

// Google is the provider whose operations are the constants of this package.
// A provider of any other name chooses its own.
const Google = "google"

// A Provider holds the credentials for one service and makes the calls to it.
// It refuses with an *mcp.Error, and must be safe for concurrent use. File ids,
// queries and arguments are the client's text.
//
// This interface will never gain a method. It grows only by optional interfaces.
type Provider interface {
	// Active returns the id of the user's connection, or "" if there is none.
	// Connecting again must give a new id. It is asked on every call, and once for
	// each listing. If it fails then, the provider's actions are listed all the same.
	Active(ctx context.Context, user string) (string, error)

	// These four read from the user's account, for the methods of action.Broker
	// that have the same names.
	ListFiles(ctx context.Context, link Link, q FileQuery) (FileList, error)
	ReadText(ctx context.Context, link Link, fileID string) (string, error)
	DescribeSheet(ctx context.Context, link Link, fileID string) (Sheet, error)
	ReadCells(ctx context.Context, link Link, fileID, cellRange string) ([][]string, error)

	// Preview validates a write and describes it, changing nothing. It is called
	// when the write is proposed, and again before it is sent. That second time,
	// a refusal with NOT_FOUND, CONFLICT or INVALID_ARGUMENTS fails the proposal for
	// good. After any other error its owner can confirm it again.
	Preview(ctx context.Context, link Link, w Write) (Preview, error)

	// Send makes the write, at most once, and must not retry it. A service with
	// conditional requests should be told the fingerprint too.
	Send(ctx context.Context, link Link, w Write, fingerprint string) error
}

// A Link is one user's active connection.
type Link struct {
	User string // the caller's Subject
	ID   string // as Provider.Active returned it
}

// A Write is a change at the provider.
type Write struct {
	Operation Operation       `json:"operation"`
	Arguments json.RawMessage `json:"arguments" type:"object"` // in the provider's own terms
}

// An Operation is a kind of [Write].
type Operation string

// The operations of [Google].
const (
	CreateText  Operation = "create_text"
	UpdateText  Operation = "update_text"
	RenameFile  Operation = "rename_file"
	TrashFile   Operation = "trash_file"
	CreateSheet Operation = "create_sheet"
	UpdateCells Operation = "update_cells"
	AppendCells Operation = "append_cells"
)

// A Preview is what a person sees before confirming a [Write].
type Preview struct {
	Title   string // what will be done
	Target  string // to which file
	Content string // what will be written

	// Fingerprint is text that changes whenever the target does, such as its
	// revision. It is never shown.
	Fingerprint string
}

// A FileQuery asks for one page of files.
type FileQuery struct {
	Search    string // text to look for; empty lists every file
	PageToken string // the NextPageToken of the page before; empty for the first
}

// A FileList is one page of files.
type FileList struct {
	Files         []File `json:"files"`
	NextPageToken string `json:"nextPageToken"` // empty on the last page
}

// A File is a document at the provider.
type File struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	MIMEType string `json:"mimeType"`
}

// A Sheet describes a spreadsheet.
type Sheet struct {
	Title string `json:"title"`
	Tabs  []Tab  `json:"tabs"`
}

// A Tab is one grid of a [Sheet].
type Tab struct {
	Title   string `json:"title"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}
