package idempotency

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
)

// A Fingerprint is the SHA-256 of an operation's input. Fingerprints compare
// with ==. The zero Fingerprint stands for no input, and a [Guard] refuses it.
type Fingerprint struct {
	digest [sha256.Size]byte
}

var errFingerprintSyntax = errors.New("idempotency: a fingerprint must be 64 lower-case hex digits")

// Sum returns the SHA-256 of domain, a zero byte and text. The domain keeps
// equal texts of different purposes apart; it should hold no zero byte itself.
func Sum(domain string, text []byte) Fingerprint {
	h := sha256.New()
	h.Write([]byte(domain))
	h.Write([]byte{0})
	h.Write(text)
	var f Fingerprint
	h.Sum(f.digest[:0])
	return f
}

// ParseFingerprint parses the form that [Fingerprint.String] returns.
func ParseFingerprint(s string) (Fingerprint, error) {
	var f Fingerprint
	if len(s) != hex.EncodedLen(len(f.digest)) {
		return Fingerprint{}, errFingerprintSyntax
	}
	if _, err := hex.Decode(f.digest[:], []byte(s)); err != nil || f.String() != s {
		return Fingerprint{}, errFingerprintSyntax
	}
	return f, nil
}

// IsZero reports whether f is the zero Fingerprint.
func (f Fingerprint) IsZero() bool { return f == Fingerprint{} }

// String returns f as 64 lower-case hex digits.
func (f Fingerprint) String() string { return hex.EncodeToString(f.digest[:]) }

// MarshalText returns the same text as [Fingerprint.String].
func (f Fingerprint) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, f.digest[:]), nil }

// UnmarshalText accepts what [ParseFingerprint] accepts.
func (f *Fingerprint) UnmarshalText(text []byte) error {
	parsed, err := ParseFingerprint(string(text))
	if err != nil {
		return err
	}
	*f = parsed
	return nil
}
