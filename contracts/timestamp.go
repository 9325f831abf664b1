package contracts

import (
	"errors"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Timestamp is an instant in UTC with exactly three fraction digits, such as
// "2026-03-04T10:11:07.250Z". Timestamps sort as strings in the order of time.
type Timestamp string

const timestampLayout = "2006-01-02T15:04:05.000Z"

// TimestampOf returns t as a Timestamp, cut to the millisecond.
func TimestampOf(t time.Time) Timestamp { return Timestamp(t.UTC().Format(timestampLayout)) }

// Time returns the instant, or the zero time if t cannot be read as one.
// It is no check of t.
func (t Timestamp) Time() time.Time {
	instant, _ := time.Parse(time.RFC3339, string(t))
	return instant
}

// Constraint implements [schema.Constrained].
func (Timestamp) Constraint() schema.Constraint { return timestamp() }

func timestamp() schema.String {
	return schema.String{
		Match: schema.Pattern{
			Expr: `^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$`,
			Rule: "must be a time in UTC, written as YYYY-MM-DDThh:mm:ss.sssZ",
		},
		Check: func(s string) (string, error) {
			// The pattern leaves only the last days of a month in doubt.
			if day := s[len("2006-01-"):len(time.DateOnly)]; day > "28" {
				if _, err := time.Parse(time.RFC3339, s); err != nil {
					return "", errors.New("must be a date that exists")
				}
			}
			return s, nil
		},
	}
}

// A LaxTimestamp is a [Timestamp] once it is trimmed and its fraction, which
// may be shorter or absent, is padded to three digits.
type LaxTimestamp string

// Constraint implements [schema.Constrained].
func (LaxTimestamp) Constraint() schema.Constraint {
	c := timestamp()
	c.Clean = func(s string) string { return padFraction(lexical.Collapse(s)) }
	return c
}

func padFraction(s string) string {
	const zeros = "0000-00-00T00:00:00.000Z"
	clock, ok := strings.CutSuffix(s, "Z")
	if !ok || len(s) >= len(zeros) || len(clock) < len(time.DateTime) || strings.HasSuffix(clock, ".") {
		return s
	}
	return clock + zeros[len(clock):]
}
