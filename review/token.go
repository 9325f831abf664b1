package review

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
)

// Claims are what a confirmation token vouches for: that this requester was
// shown these pictures of this candidate.
type Claims struct {
	Requester    string
	ResolutionID contracts.Segment
	Revision     contracts.Revision
	CandidateID  contracts.Segment
	Originals    [4]contracts.Hash // see Images.Hashes and Envelope.OriginalHashes
}

// Hashes returns the SHA-256 of each image.
func (images Images) Hashes() (hashes [4]contracts.Hash) {
	for i, data := range images {
		hashes[i] = contracts.HashOf(data)
	}
	return hashes
}

// The errors of [Signer.Verify].
var (
	ErrTokenInvalid = errors.New("review: the confirmation token is not one that was issued for these claims")
	ErrTokenExpired = errors.New("review: the confirmation token has expired")
)

// A Signer issues and verifies confirmation tokens with HMAC-SHA-256.
// Make one with [NewSigner]. It is safe for concurrent use.
type Signer struct {
	keys func() [][]byte // a function, so that printing a Signer shows no key
}

// NewSigner returns a signer that signs with the first key and accepts any.
// To rotate, put a new key in front and keep the old one until its tokens have
// expired. A key is at least 32 random bytes.
func NewSigner(keys ...[]byte) (*Signer, error) {
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key []byte) bool { return len(key) < sha256.Size }) {
		return nil, errors.New("review: a signer needs one or more keys of at least 32 bytes")
	}
	own := make([][]byte, len(keys))
	for i, key := range keys {
		own[i] = bytes.Clone(key)
	}
	return &Signer{func() [][]byte { return own }}, nil
}

// For returns a signer whose keys are derived from those of s and the purpose.
// Its tokens verify only under the same purpose, and never under s itself, so one
// set of keys can serve several kinds of token.
func (s *Signer) For(purpose string) *Signer {
	var derived [][]byte
	for _, key := range s.keys() {
		h := hmac.New(sha256.New, key)
		h.Write([]byte(purposeDomain + purpose))
		derived = append(derived, h.Sum(nil))
	}
	return &Signer{func() [][]byte { return derived }}
}

const purposeDomain = "assetmcp:signer-for:"

// A token is a format version, the expiry in Unix seconds and the MAC, in
// URL-safe base64. Hosts store tokens, so version 1 must always verify.
const (
	tokenVersion = 1
	headerSize   = 1 + 8
	tokenDomain  = "assetmcp:confirmation-token"
)

// Sign returns a token for the claims that is good until expires, rounded down
// to a second.
func (s *Signer) Sign(c Claims, expires time.Time) contracts.SignedToken {
	header := binary.BigEndian.AppendUint64([]byte{tokenVersion}, uint64(expires.Unix()))
	return contracts.SignedToken(base64.RawURLEncoding.EncodeToString(append(header, c.mac(s.keys()[0], header)...)))
}

// Verify checks that token was signed for exactly these claims and that now is
// before its expiry.
func (s *Signer) Verify(token contracts.SignedToken, c Claims, now time.Time) error {
	const size = headerSize + sha256.Size
	raw, err := base64.RawURLEncoding.Strict().DecodeString(string(token))
	if err != nil || len(raw) != size || len(token) != base64.RawURLEncoding.EncodedLen(size) {
		return ErrTokenInvalid
	}
	header, mac := raw[:headerSize], raw[headerSize:]
	if !slices.ContainsFunc(s.keys(), func(key []byte) bool { return hmac.Equal(mac, c.mac(key, header)) }) {
		return ErrTokenInvalid
	}
	if now.Unix() >= int64(binary.BigEndian.Uint64(header[1:])) {
		return ErrTokenExpired
	}
	return nil
}

func (c Claims) mac(key, header []byte) []byte {
	message := binary.AppendVarint(slices.Concat([]byte(tokenDomain), header), int64(c.Revision))
	parts := []string{c.Requester, string(c.ResolutionID), string(c.CandidateID)}
	for _, hash := range c.Originals {
		parts = append(parts, string(hash))
	}
	for _, part := range parts {
		// With its length in front, no part can borrow from the next.
		message = append(binary.AppendUvarint(message, uint64(len(part))), part...)
	}
	h := hmac.New(sha256.New, key)
	h.Write(message)
	return h.Sum(nil)
}
