package catalog

// Remembered returns how many buckets l holds in memory.
func (l *MemoryLimiter) Remembered() int { return len(l.spent) }
