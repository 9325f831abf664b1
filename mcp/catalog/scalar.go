package catalog

import (
	"errors"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A UUID is 8-4-4-4-12 hex digits. Its normal form is lower case.
type UUID string

const uuidExpr = `[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}`

// Constraint implements [schema.Constrained].
func (UUID) Constraint() schema.Constraint {
	return schema.String{
		Match: schema.Pattern{Expr: "^" + uuidExpr + "$", Rule: "must be a UUID of 8-4-4-4-12 hex digits"},
		Check: func(s string) (string, error) { return lowerCase(s), nil },
	}
}

func (u UUID) lower() UUID { return UUID(lowerCase(string(u))) }

const maxSafeInteger = 1<<53 - 1

// A Ref is a positive integer, such as the number of a user. Zero is absence.
type Ref int64

// Constraint implements [schema.Constrained].
func (Ref) Constraint() schema.Constraint { return schema.Range(1, maxSafeInteger) }

// A Count is an integer, zero or more.
type Count int64

// Constraint implements [schema.Constrained].
func (Count) Constraint() schema.Constraint { return schema.Range(0, maxSafeInteger) }

// A Time is an instant as RFC 3339 writes it. Its normal form is in UTC.
// Leap seconds are refused.
type Time string

// TimeOf returns t in normal form.
func TimeOf(t time.Time) Time { return Time(t.UTC().Format(time.RFC3339Nano)) }

// Time returns the instant, or the zero time if t is not valid.
func (t Time) Time() time.Time {
	instant, _ := parseTime(string(t))
	return instant
}

func parseTime(s string) (time.Time, error) { return time.Parse(time.RFC3339, strings.ToUpper(s)) }

// Constraint implements [schema.Constrained].
func (Time) Constraint() schema.Constraint {
	return schema.String{
		Match: schema.Pattern{
			Expr: `^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$`,
			Rule: "must be an RFC 3339 time, such as 2026-03-04T10:11:07Z",
		},
		Check: func(s string) (string, error) {
			t, err := parseTime(s)
			if year := t.UTC().Year(); err != nil || year < 0 || year > 9999 {
				return "", errors.New("must be a time that exists, in the years 0000 to 9999")
			}
			return string(TimeOf(t)), nil
		},
	}
}

// Text is free text in an output. [NormalizeOutput] cuts it to its field's limit.
type Text string

// A Query is free text in an input. It is trimmed, and must not be blank.
type Query string

// Constraint implements [schema.Constrained].
func (Query) Constraint() schema.Constraint { return schema.String{MinLength: 1, Check: trim} }

func trim(s string) (string, error) {
	if s = strings.Trim(s, whiteSpace); s == "" {
		return "", errors.New("must not be blank")
	}
	return s, nil
}

const maxCodeLength = 64

// A Code is a short name from an open set, such as a workflow state or a provider.
type Code string

// Constraint implements [schema.Constrained].
func (Code) Constraint() schema.Constraint {
	return schema.String{MinLength: 1, MaxLength: maxCodeLength}
}

// StateDeleted is the workflow state of a record that never appears.
const StateDeleted Code = "deleted"

// A Tag labels an asset or a post. Tags are compared exactly, case included.
type Tag string

// Constraint implements [schema.Constrained].
func (Tag) Constraint() schema.Constraint { return Code("").Constraint() }

// SearchTags are the 1 to 20 tags of a search, each trimmed.
type SearchTags []Tag

// Constraint implements [schema.Constrained].
func (SearchTags) Constraint() schema.Constraint {
	return schema.List{MinItems: 1, MaxItems: 20, Items: schema.String{MinLength: 1, MaxLength: maxCodeLength, Check: trim}}
}

// A FieldOption is one choice in a multi_select field.
type FieldOption string

// Constraint implements [schema.Constrained].
func (FieldOption) Constraint() schema.Constraint { return schema.String{MinLength: 1, MaxLength: 200} }

// A Cursor is the backend's mark of where a page ended. Clients see it.
type Cursor string

// Constraint implements [schema.Constrained].
func (Cursor) Constraint() schema.Constraint {
	return schema.String{MinLength: 1, MaxLength: 512}
}

// distinct drops the repeats from list in place, keeping the first of each.
func distinct[S ~[]E, E comparable](list S) S {
	seen, kept := make(map[E]bool, len(list)), list[:0]
	for _, item := range list {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}
