package idempotency_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
)

func TestRecover(t *testing.T) {
	var verdict func(idempotency.OperationID) (idempotency.Outcome, error)
	opts := &idempotency.Options{Recover: func(_ context.Context, k idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
		assert.Equal(t, key, k)
		outcome, err := verdict(op)
		return outcome, []byte("recovered"), err
	}}
	says := func(outcome idempotency.Outcome, err error) {
		verdict = func(idempotency.OperationID) (idempotency.Outcome, error) { return outcome, err }
	}

	scenario(t, "happened", opts, func(t *testing.T, h *host) {
		says(idempotency.Happened, nil)
		finish := h.stall()
		assert.ErrorContains(t, h.ask(), "in progress")
		time.Sleep(lease)
		h.answers("recovered")
		says(idempotency.StillUnknown, nil)
		finish(fails(errBoom))
		h.answers("recovered")
	})
	scenario(t, "nothing happened", opts, func(t *testing.T, h *host) {
		var ran, asked []idempotency.OperationID
		verdict = func(op idempotency.OperationID) (idempotency.Outcome, error) {
			asked = append(asked, op)
			return idempotency.NothingHappened, nil
		}
		for range 2 {
			require.ErrorIs(t, h.do(func(_ context.Context, op idempotency.OperationID) ([]byte, error) {
				ran = append(ran, op)
				return nil, errBoom
			}), errBoom)
		}
		h.answers("fresh")
		assert.Equal(t, ran, asked)
		assert.NotEqual(t, ran[0], ran[1])
	})
	scenario(t, "still unknown", opts, func(t *testing.T, h *host) {
		require.Error(t, h.do(fails(errBoom)))
		for outcome, cause := range map[idempotency.Outcome]error{
			idempotency.StillUnknown: nil, 99: nil, idempotency.Happened: errBoom, idempotency.NothingHappened: errBoom,
		} {
			says(outcome, cause)
			require.ErrorIs(t, h.ask(), idempotency.ErrOutcomeUnknown)
		}
	})
	scenario(t, "a result that lands during recovery stands", opts, func(_ *testing.T, h *host) {
		finish := h.stall()
		time.Sleep(lease)
		verdict = func(idempotency.OperationID) (idempotency.Outcome, error) {
			finish(returns("late"))
			return idempotency.NothingHappened, nil
		}
		h.answers("late")
	})
	scenario(t, "of two recoveries one runs", opts, func(t *testing.T, h *host) {
		require.Error(t, h.do(fails(errBoom)))
		verdict = func(idempotency.OperationID) (idempotency.Outcome, error) {
			says(idempotency.NothingHappened, nil)
			require.NoError(t, h.do(returns("other")))
			return idempotency.NothingHappened, nil
		}
		h.answers("other")
	})
	scenario(t, "the key cannot be freed", opts, func(t *testing.T, h *host) {
		require.Error(t, h.do(fails(errBoom)))
		says(idempotency.NothingHappened, nil)
		h.swapErr = errBoom
		assert.ErrorContains(t, h.ask(), "freeing the key")
	})
	scenario(t, "an imported row is not asked about", opts, func(t *testing.T, h *host) {
		says(idempotency.NothingHappened, nil)
		require.NoError(t, idempotency.Import(t.Context(), h, importedRow("")))
		assert.ErrorIs(t, h.ask(), idempotency.ErrOutcomeUnknown)
	})
}
