// Package toolname holds the rule for a tool's second name.
package toolname

import "strings"

// Alias returns name with underscores for its dots, which make some clients
// hide every tool of a server.
func Alias[S ~string](name S) string { return strings.ReplaceAll(string(name), ".", "_") }
