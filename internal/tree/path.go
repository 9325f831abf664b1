package tree

import "strings"

// Cut stands where a text or a path was cut short.
const Cut = "…"

// A key is repeated in the path of all that lies below it, so keys and paths
// are bounded. Real ones are far shorter.
const (
	maxKey  = 256
	maxPath = 1024
)

// Clip returns a name from a document as reports show it: whole if it has at
// most 256 bytes, and else its start and [Cut].
func Clip(name string) string {
	if len(name) <= maxKey {
		return name
	}
	return strings.ToValidUTF8(name[:maxKey], "") + Cut
}

// Pointer extends a JSON Pointer by one clipped key.
func Pointer(base, key string) string { return base + "/" + escapes.Replace(Clip(key)) }

// A Path is a JSON Pointer that costs little until it is written out. Nil is
// the root.
type Path struct {
	parent *Path
	key    string
	size   int
}

// To returns the path of what lies under the keys. A path of more than 1,024
// bytes ends in [Cut], and grows no further.
func (p *Path) To(keys ...string) *Path {
	for _, key := range keys {
		size := 1 + min(len(key), maxKey)
		if p != nil {
			if p.size > maxPath {
				return p
			}
			size += p.size
		}
		if size > maxPath {
			key = Cut
		}
		p = &Path{p, key, size}
	}
	return p
}

// String returns the path as a JSON Pointer, with its keys clipped.
func (p *Path) String() string { return string(p.appendTo(nil)) }

func (p *Path) appendTo(dst []byte) []byte {
	if p == nil {
		return dst
	}
	return append(append(p.parent.appendTo(dst), '/'), escapes.Replace(Clip(p.key))...)
}

var escapes = strings.NewReplacer("~", "~0", "/", "~1")
