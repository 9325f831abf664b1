package export

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// A Change is a change to a tool or a template or, if Schema is set, to the
// record schema of that name.
type Change struct {
	Schema string `json:"schema,omitempty"`
	listing.Change
}

func (c Change) String() string {
	if c.Schema != "" {
		return fmt.Sprintf("schema %q: %v", c.Schema, c.Change)
	}
	return c.Change.String()
}

// DiffListings is [listing.Diff], or [listing.DiffLiteral].
func DiffListings(before, after *listing.Listing, literal bool) []Change {
	compare := listing.Diff
	if literal {
		compare = listing.DiffLiteral
	}
	var changes []Change
	for _, c := range compare(before, after) {
		changes = append(changes, Change{Change: c})
	}
	return changes
}

// Diff returns what changed from one export to the next.
func Diff(before, after *Export) []Change {
	return append(DiffListings(before.Listing(), after.Listing(), false), DiffRecords(before, after)...)
}

// DiffRecords returns what changed in the schemas of the records.
func DiffRecords(before, after *Export) (changes []Change) {
	paths := slices.Concat(before.Paths(), after.Paths())
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if name := (File{Path: path}).SchemaName(); name != "" {
			for _, c := range diffRecord(before.files[path], after.files[path]) {
				changes = append(changes, Change{name, listing.Change{Change: c}})
			}
		}
	}
	return changes
}

// diffRecord compares the schemas of a record, which is both read and written.
// Accepting less strands stored records. Accepting more is safe only once every
// reader has the new schema, which a person has to judge.
func diffRecord(before, after []byte) []diff.Change {
	switch {
	case bytes.Equal(before, after):
		return nil
	case before == nil:
		return []diff.Change{{Class: diff.Additive, Message: "added"}}
	case after == nil:
		return []diff.Change{{Class: diff.Breaking, Message: "removed"}}
	}
	changes, err := diff.Input(before, after)
	if err != nil {
		return []diff.Change{{Class: diff.Unsure, Message: "changed, and one version is not a schema"}}
	}
	for i, c := range changes {
		if c.Class == diff.Additive {
			changes[i].Class, changes[i].Message = diff.Unsure, c.Message+"; a reader with the old schema may refuse new records"
		}
	}
	return changes
}
