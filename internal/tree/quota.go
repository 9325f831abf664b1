package tree

// A Quota bounds a report on a document. Each kind of entry has room of its own,
// so that a flood of one kind cannot hide another. The zero value is ready to use.
type Quota struct {
	used  map[string]int // by kind; negative once the kind is full
	total int
}

// An entry counts as its own text and the words that every entry has, so a kind
// has room for about 4,000. Once the report is full, each kind still gets a few.
const (
	entryBytes  = 200
	kindBytes   = 1 << 20
	reportBytes = 4 << 20
	fewBytes    = 4 << 10
)

// Full reports whether nothing more of the kind is to be listed.
func (q *Quota) Full(kind string) bool { return q.used[kind] < 0 }

// Admit counts an entry with that much text of its own, and reports whether
// there is room for it. If not, the kind is full, and the caller says so in
// place of the entry.
func (q *Quota) Admit(kind string, size int) bool {
	if q.used == nil {
		q.used = make(map[string]int)
	}
	used := q.used[kind]
	if used < 0 || used > kindBytes || used > fewBytes && q.total > reportBytes {
		q.used[kind] = -1
		return false
	}
	q.used[kind] += entryBytes + size
	q.total += entryBytes + size
	return true
}

// The path and the message of an entry that stands for those that are not listed.
const (
	UnlistedPath    = "/" + Cut
	UnlistedMessage = "there are too many of this kind, and the rest are not listed"
)
