package clients

import "github.com/assetmcp/assetmcp/internal/tree"

// ListsEmptyText reports whether an enum has the empty string, which Gemini refuses.
func ListsEmptyText(enum *tree.Value) bool { return enum.Lists(tree.NewString("")) }

// ListsOtherThanText reports whether an enum has a value that is no string,
// which Gemini refuses.
func ListsOtherThanText(enum *tree.Value) bool { return enum.ItemTypes()&^tree.String != 0 }
