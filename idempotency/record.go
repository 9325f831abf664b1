package idempotency

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// An OperationID names one claim of a key, and so one run. It is random, and
// matches [0-9A-Za-z][0-9A-Za-z._-]{0,63}. A run keeps it with its own write,
// in the same transaction, so that [Options.Recover] can look for it.
type OperationID string

func (id OperationID) valid() bool {
	const alphanumeric = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	return id != "" && len(id) <= 64 &&
		strings.IndexByte(alphanumeric, id[0]) >= 0 &&
		strings.Trim(string(id), alphanumeric+"._-") == ""
}

// A State says how far a record's run has got.
type State string

// The states of a [Record].
const (
	StateClaimed State = "claimed" // it is running, or its process died
	StateFailed  State = "failed"  // it ended, and may or may not have taken effect
	StateDone    State = "done"    // it succeeded
)

// A Record is what is remembered of one key. A [Store] sees only its stored
// form; decode that to inspect a store.
type Record struct {
	State       State
	Fingerprint Fingerprint
	Operation   OperationID // empty in a record made by [Import]
	Result      []byte      // only in StateDone
}

const (
	recordFormat  = "assetmcp-replay/"
	recordVersion = "1"
)

// MarshalBinary returns the stored form of r, which every later release reads:
//
//	assetmcp-replay/1 STATE FINGERPRINT OPERATION
//
// then a newline and the result as it is. The number is the format's version.
// An empty operation id is left out, with the space before it.
func (r Record) MarshalBinary() ([]byte, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	return r.encode(), nil
}

// UnmarshalBinary reads the stored form. It refuses a version that it does not
// know, and anything that [Record.MarshalBinary] would not have written.
func (r *Record) UnmarshalBinary(data []byte) error {
	header, result, _ := bytes.Cut(data, []byte("\n"))
	text, ours := strings.CutPrefix(string(header), recordFormat)
	fields := strings.SplitN(text, " ", 4)
	if ours && fields[0] != recordVersion {
		return errors.New("idempotency: the record has an unknown format version; upgrade this program")
	}
	if !ours || len(fields) < 3 {
		return errMalformedRecord
	}
	fingerprint, err := ParseFingerprint(fields[2])
	if err != nil {
		return err
	}
	decoded := Record{State: State(fields[1]), Fingerprint: fingerprint}
	if len(fields) == 4 {
		decoded.Operation = OperationID(fields[3])
	}
	if len(result) > 0 {
		decoded.Result = bytes.Clone(result)
	}
	if err := decoded.check(); err != nil {
		return err
	}
	if !bytes.HasPrefix(data, decoded.header()) {
		return errMalformedRecord
	}
	*r = decoded
	return nil
}

var errMalformedRecord = errors.New("idempotency: the bytes are not a replay record")

func (r Record) check() error {
	switch {
	case r.State != StateClaimed && r.State != StateFailed && r.State != StateDone:
		return errors.New("idempotency: a record's state must be claimed, failed or done")
	case r.Fingerprint.IsZero():
		return errors.New("idempotency: the fingerprint must not be zero")
	case r.Operation != "" && !r.Operation.valid():
		return errors.New("idempotency: an operation id must match [0-9A-Za-z][0-9A-Za-z._-]{0,63}")
	case r.State != StateDone && len(r.Result) > 0:
		return errors.New("idempotency: only a record that is done may have a result")
	}
	return nil
}

func (r Record) header() []byte {
	b := fmt.Appendf(nil, "%s%s %s %s", recordFormat, recordVersion, r.State, r.Fingerprint)
	if r.Operation != "" {
		b = append(append(b, ' '), r.Operation...)
	}
	return append(b, '\n')
}

func (r Record) encode() []byte { return append(r.header(), r.Result...) }

// ended returns the stored form of r once its run has reached state.
func (r Record) ended(state State, result []byte) []byte {
	r.State, r.Result = state, result
	return r.encode()
}
