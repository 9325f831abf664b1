package idempotency_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
)

func importedRow(result string) idempotency.Row {
	return idempotency.Row{Key: key, Fingerprint: fingerprint, ExpiresAt: time.Now().Add(time.Hour), Result: []byte(result)}
}

func TestImport(t *testing.T) {
	scenario(t, "keeps the first result and expiry", nil, func(t *testing.T, h *host) {
		for _, result := range []string{"", "", "old", "", "other"} {
			require.NoError(t, idempotency.Import(t.Context(), h, importedRow(result)))
			time.Sleep(time.Minute)
		}
		h.answers("old")
		time.Sleep(55 * time.Minute)
		h.answers("fresh")
	})
	scenario(t, "leaves a guard's record alone", nil, func(t *testing.T, h *host) {
		require.Error(t, h.do(fails(errBoom)))
		row := importedRow("old")
		require.NoError(t, idempotency.Import(t.Context(), h, row))
		require.ErrorIs(t, h.ask(), idempotency.ErrOutcomeUnknown)
		row.Fingerprint = idempotency.Sum("other", nil)
		assert.ErrorIs(t, idempotency.Import(t.Context(), h, row), idempotency.ErrConflict)
	})
	scenario(t, "refuses an incomplete row", nil, func(t *testing.T, h *host) {
		rows := []idempotency.Row{importedRow("a"), importedRow("b"), importedRow("c")}
		rows[0].Key.Tool, rows[1].Fingerprint, rows[2].ExpiresAt = "", idempotency.Fingerprint{}, time.Time{}
		for _, row := range rows {
			require.Error(t, idempotency.Import(t.Context(), h, row))
		}
		h.answers("fresh")
	})
	scenario(t, "reports the store's failures", nil, func(t *testing.T, h *host) {
		require.NoError(t, idempotency.Import(t.Context(), h, importedRow("")))
		h.swapErr = errBoom
		require.ErrorIs(t, idempotency.Import(t.Context(), h, importedRow("old")), errBoom)
		h.claimErr = errBoom
		require.ErrorIs(t, idempotency.Import(t.Context(), h, importedRow("")), errBoom)
	})
}
