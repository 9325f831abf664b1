package catalog

// Remembered returns how many buckets l holds in memory.
func (l *MemoryLimiter) Remembered() int { return l.buckets.Len() }

// LowerCase is how ids, hosts and the names of secrets are compared.
var LowerCase = lowerCase
