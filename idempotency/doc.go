// Package idempotency runs an operation at most once for a key, across
// replicas and crashes, and answers a repeat with the first result.
//
//	guard, err := idempotency.NewGuard(idempotency.NewMemoryStore(nil), nil)
//	// ...
//	result, replayed, err := guard.Do(ctx, key, fingerprint, placeOrder)
//
// A [Key] names the operation and a [Fingerprint] stands for its input, so a
// key that comes back with other input is refused. Results are opaque bytes.
//
// The [Guard] makes every decision. A [Store] only keeps bytes under a key,
// atomically and by its own clock: use [NewMemoryStore] for one process, and a
// shared database for several. [Import] brings in what another implementation
// has stored.
//
// At most once has a price: when a run fails or its process dies, nobody knows
// whether it took effect, and the key answers [ErrOutcomeUnknown] until its
// record expires. Keep the [OperationID] with the run's own write, and
// [Options.Recover] can settle such a key.
package idempotency
