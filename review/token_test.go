package review_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

var (
	oldKey, newKey = bytes.Repeat([]byte("o"), 32), bytes.Repeat([]byte("n"), 32)
	expiry         = time.Date(2026, time.March, 4, 12, 0, 0, 0, time.UTC)
	inTime         = expiry.Add(-time.Millisecond)
	claims         = review.Claims{
		Requester: "user|4471", ResolutionID: "res-1", Revision: 1, CandidateID: "cand-2",
		Originals: review.Images{{0}, {1}, {2}, {3}}.Hashes(),
	}
)

func signer(t *testing.T, keys ...[]byte) *review.Signer {
	s, err := review.NewSigner(keys...)
	require.NoError(t, err)
	return s
}

func TestStoredTokenStillVerifies(t *testing.T) {
	const stored = "AQAAAABpqB7A2_p-EpMc60jpfjI_bwOW9GSgY1PYlJuHmKc9R3zUNPs"
	require.NoError(t, signer(t, oldKey).Verify(stored, claims, inTime))
}

func TestAPurposeSetsTokensApart(t *testing.T) {
	s := signer(t, oldKey)
	token := s.For("test").Sign(claims, expiry)
	require.NoError(t, signer(t, newKey, oldKey).For("test").Verify(token, claims, inTime))
	require.ErrorIs(t, s.Verify(token, claims, inTime), review.ErrTokenInvalid)
	require.ErrorIs(t, s.For("other").Verify(token, claims, inTime), review.ErrTokenInvalid)
	require.ErrorIs(t, s.For("").Verify(s.Sign(claims, expiry), claims, inTime), review.ErrTokenInvalid)

	// Replicas of different releases must derive the same key.
	derived, err := hex.DecodeString("c91955e547aea79b7f763ad2d8471fd5c0e1598de75b71cd8591ee9a32c8dba9")
	require.NoError(t, err)
	require.Equal(t, signer(t, derived).Sign(claims, expiry), token)
}

func TestTokenBindsEveryClaim(t *testing.T) {
	s := signer(t, oldKey)
	token := s.Sign(claims, expiry)
	_, err := schema.Normalize(token)
	require.NoError(t, err)
	require.NoError(t, s.Verify(token, claims, inTime))
	require.ErrorIs(t, s.Verify(token, claims, expiry), review.ErrTokenExpired)

	for i, change := range []func(*review.Claims){
		func(c *review.Claims) { c.Requester = "user|4472" },
		func(c *review.Claims) { c.ResolutionID = "res-2" },
		func(c *review.Claims) { c.Revision = 2 },
		func(c *review.Claims) { c.CandidateID = "cand-3" },
		func(c *review.Claims) { c.Originals[2], c.Originals[3] = c.Originals[3], c.Originals[2] },
		func(c *review.Claims) { c.ResolutionID, c.CandidateID = "res-1c", "and-2" },
	} {
		other := claims
		change(&other)
		require.ErrorIs(t, s.Verify(token, other, inTime), review.ErrTokenInvalid, i)
	}
	forgeries := []contracts.SignedToken{"", token[1:], token + "A", token + "\n"}
	for i := range len(token) {
		forged := []byte(token)
		forged[i] = map[bool]byte{true: 'B', false: 'A'}[forged[i] == 'A']
		forgeries = append(forgeries, contracts.SignedToken(forged))
	}
	for _, forged := range forgeries {
		require.ErrorIs(t, s.Verify(forged, claims, inTime), review.ErrTokenInvalid)
	}
}

func TestKeys(t *testing.T) {
	rotating := signer(t, newKey, oldKey)
	require.NoError(t, rotating.Verify(signer(t, oldKey).Sign(claims, expiry), claims, inTime))
	require.NoError(t, signer(t, newKey).Verify(rotating.Sign(claims, expiry), claims, inTime))
	require.Error(t, signer(t, oldKey).Verify(rotating.Sign(claims, expiry), claims, inTime))
	require.NotContains(t, fmt.Sprint(*rotating), fmt.Sprintf("%d", newKey))

	_, err := review.NewSigner()
	require.Error(t, err)
	_, err = review.NewSigner(newKey, oldKey[1:])
	require.Error(t, err)
}
