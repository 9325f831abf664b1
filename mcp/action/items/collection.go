package items

import (
	"maps"
	"slices"
)

// Collections is the host's data model, by collection name.
type Collections map[string]Collection

// A Collection describes one kind of item.
type Collection struct {
	PrimaryKey string              // the field that holds an item's key
	Fields     []string            // the other fields, relations included
	Relations  map[string]Relation // by the field that holds the other item's key
	Published  bool                // MCP clients may use it

	Search []Path // where a query's search looks
	Label  []Path // what an item's label is made of
}

// A Path names a field, or a field of a related item: "name", "room.name".
type Path string

// A Relation leads from a field to an item of another collection.
type Relation struct {
	To       string // the name of the other collection
	OnDelete OnDelete
}

// OnDelete says what deleting an item does to those that refer to it.
type OnDelete string

// The effects of a delete. The empty value means Restrict. To be safe, any
// unknown value is treated as Cascade.
const (
	Restrict   OnDelete = "restrict"
	Cascade    OnDelete = "cascade"
	SetNull    OnDelete = "setNull"
	SetDefault OnDelete = "setDefault"
)

func (d OnDelete) changesReferrer() bool { return d != Restrict && d != "" }
func (d OnDelete) deletesReferrer() bool {
	return d.changesReferrer() && d != SetNull && d != SetDefault
}

// BlockedDeletes returns, sorted, the collections from which MCP clients may not
// delete, because the delete could cascade to a change in an unpublished one.
func (cs Collections) BlockedDeletes() []string {
	blocked := map[string]bool{}
	var block func(name string)
	block = func(name string) {
		if blocked[name] {
			return
		}
		blocked[name] = true
		for _, r := range cs[name].Relations {
			if r.OnDelete.deletesReferrer() {
				block(r.To)
			}
		}
	}
	for _, c := range cs {
		for _, r := range c.Relations {
			if !c.Published && r.OnDelete.changesReferrer() {
				block(r.To)
			}
		}
	}
	return slices.Sorted(maps.Keys(blocked))
}

// Grants are what one caller may do, by collection.
type Grants map[string]Grant

// A Grant lists the fields that each operation may touch, or [AllFields].
// An operation that is present with no fields is granted on the primary key.
type Grant map[Operation][]string

// AllFields in a [Grant] stands for every field of the collection.
const AllFields = "*"

// An Operation is something that a grant allows.
type Operation string

// The operations.
const (
	Read   Operation = "read"
	Create Operation = "create"
	Update Operation = "update"
	Delete Operation = "delete"
)
