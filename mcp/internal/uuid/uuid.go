// Package uuid writes the UUIDs of RFC 9562.
package uuid

import (
	"crypto/rand"
	"fmt"
)

// Random returns a new UUID of version 4.
func Random[S ~string]() S {
	var b [16]byte
	rand.Read(b[:])
	return Format[S](b, 4)
}

// Format returns b as a UUID, with its version and variant bits set.
func Format[S ~string](b [16]byte, version byte) S {
	b[6], b[8] = b[6]&0x0f|version<<4, b[8]&0x3f|0x80
	return S(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
}
