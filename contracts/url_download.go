package contracts

import (
	"fmt"
	"io"
	"log/slog"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A DownloadURL is the short-lived address of an attached file. It is a [URL]
// of up to 4096 characters, and a secret: it often carries a signature.
//
// Packages fmt, log/slog and encoding/json all show [schema.Redacted] in its
// place. [DownloadURL.Reveal] returns it and [schema.MarshalRevealed] writes it.
// The zero value is empty, and not valid. Two equal URLs need not be ==, so
// compare what Reveal returns.
type DownloadURL struct {
	// Behind a pointer, the text stays hidden even where fmt cannot call a
	// method, as in an unexported field.
	text *string
}

// NewDownloadURL wraps a URL without checking it.
func NewDownloadURL(text string) DownloadURL { return DownloadURL{&text} }

// Reveal returns the URL, for the request that fetches the file.
// Errors from net/http quote it: see [DownloadURL.Scrub].
func (u DownloadURL) Reveal() string {
	if u.text == nil {
		return ""
	}
	return *u.text
}

// String returns [schema.Redacted].
func (DownloadURL) String() string { return schema.Redacted }

// Format writes [schema.Redacted], whatever the verb.
func (DownloadURL) Format(s fmt.State, _ rune) { _, _ = io.WriteString(s, schema.Redacted) }

// LogValue returns [schema.Redacted].
func (DownloadURL) LogValue() slog.Value { return slog.StringValue(schema.Redacted) }

// MarshalText returns [schema.Redacted].
func (DownloadURL) MarshalText() ([]byte, error) { return []byte(schema.Redacted), nil }

// UnmarshalText wraps text without checking it.
func (u *DownloadURL) UnmarshalText(text []byte) error {
	*u = NewDownloadURL(string(text))
	return nil
}

// Constraint implements [schema.Constrained].
func (DownloadURL) Constraint() schema.Constraint { return rewrittenURL(4096) }
