// Package badtag holds declarations that go vet would refuse in a test file.
package badtag

// Tabbed has a tab between its tags, where package reflect stops reading.
type Tabbed struct {
	A string "json:\"a\"\tpattern:\"^a$\""
}
