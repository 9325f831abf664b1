package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
)

func Example() {
	ctx := context.Background()
	guard, err := idempotency.NewGuard(idempotency.NewMemoryStore(nil), nil)
	if err != nil {
		log.Fatal(err)
	}
	key := idempotency.Key{Requester: "user-7", Tool: "place_order", IdempotencyKey: "order-1"}
	placeOrder := func(context.Context, idempotency.OperationID) ([]byte, error) {
		fmt.Println("placing the order")
		return []byte("placed"), nil
	}
	for _, input := range []string{"a chair", "a chair", "a table"} {
		fingerprint := idempotency.Sum("example:order:v1", []byte(input))
		result, replayed, err := guard.Do(ctx, key, fingerprint, placeOrder)
		fmt.Printf("%q %v %v\n", result, replayed, err)
	}
	// Output:
	// placing the order
	// "placed" false <nil>
	// "placed" true <nil>
	// "" false idempotency: the key was already used with other input
}

func ExampleOptions_recover() {
	ctx := context.Background()
	orders := map[idempotency.OperationID][]byte{} // stands for the host's database

	guard, err := idempotency.NewGuard(idempotency.NewMemoryStore(nil), &idempotency.Options{
		Recover: func(_ context.Context, _ idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
			if result, ok := orders[op]; ok {
				return idempotency.Happened, result, nil
			}
			return idempotency.StillUnknown, nil, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	key := idempotency.Key{Requester: "user-7", Tool: "place_order", IdempotencyKey: "order-1"}
	placeOrder := func(_ context.Context, op idempotency.OperationID) ([]byte, error) {
		orders[op] = []byte("placed")
		return nil, errors.New("connection lost after the commit")
	}
	for range 2 {
		result, _, err := guard.Do(ctx, key, idempotency.Sum("example:order:v1", []byte("a chair")), placeOrder)
		fmt.Printf("%q %v\n", result, errors.Is(err, idempotency.ErrOutcomeUnknown))
	}
	// Output:
	// "" true
	// "placed" false
}

func ExampleImport() {
	ctx := context.Background()
	store := idempotency.NewMemoryStore(nil)
	old := struct {
		requesterID, key, fingerprint, structuredContent string
		expiresAt                                        time.Time
	}{"user-7", "order-1", idempotency.Sum("example", nil).String(), `{"state":"searching"}`, time.Now().Add(time.Hour)}

	fingerprint, err := idempotency.ParseFingerprint(old.fingerprint)
	if err != nil {
		log.Fatal(err)
	}
	key := idempotency.Key{Requester: old.requesterID, Tool: "resolve_model_request", IdempotencyKey: old.key}
	err = idempotency.Import(ctx, store, idempotency.Row{
		Key:         key,
		Fingerprint: fingerprint,
		ExpiresAt:   old.expiresAt,
		Result:      []byte(old.structuredContent),
	})
	if err != nil {
		log.Fatal(err)
	}

	guard, err := idempotency.NewGuard(store, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, replayed, err := guard.Do(ctx, key, fingerprint, func(context.Context, idempotency.OperationID) ([]byte, error) {
		return nil, errors.New("ran twice")
	})
	fmt.Println(string(result), replayed, err)
	// Output: {"state":"searching"} true <nil>
}
