package conformance

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// The vectors give only a verdict, so a refusal for the wrong reason would pass,
// and so would a quirk that changed sides. Pins hold what the vectors leave open:
// the outcome of each case that is refused or is a quirk.
//
// An op's pins are the file testdata/snapshots/vectors/<op>.txt. It has each
// outcome on a line, either "accepted" or the first fault's quoted path and its
// code, and then a line for each case with that outcome:
//
//	"/request/query" minLength
//		3fa81c09 empty-query
//
// The digits are a digest of the input. They keep a case of another folder from
// getting the pin of one of ours that has the same id.
type pins struct {
	mu       sync.Mutex
	outcomes map[string]string // by Case.pinKey
}

const accepted = "accepted"

func pinFile(op string) string { return "vectors/" + op + ".txt" }

func (c Case) pinKey() string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, c.Input) // it was read as JSON
	sum := sha256.Sum256(compact.Bytes())
	return hex.EncodeToString(sum[:4]) + " " + c.ID
}

// readPins returns the pins of op. Under -update, it writes them back when the test ends.
func readPins(tb testing.TB, op string, cases []Case) *pins {
	data, err := os.ReadFile(Path(tb, "testdata", "snapshots", pinFile(op)))
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(tb, err)
	}
	p := &pins{outcomes: map[string]string{}}
	var outcome string
	for line := range strings.Lines(string(data)) {
		if key, isCase := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "\t"); isCase {
			p.outcomes[key] = outcome
		} else {
			outcome = key
		}
	}
	if *update && Bundled() {
		tb.Cleanup(func() {
			if text := p.format(cases); text != string(data) {
				Snapshot(tb, pinFile(op), text)
			}
		})
	}
	return p
}

// format leaves out the pins of cases that no longer exist.
func (p *pins) format(cases []Case) string {
	groups := map[string]string{}
	for _, c := range cases {
		if key := c.pinKey(); p.outcomes[key] != "" {
			groups[p.outcomes[key]] += "\t" + key + "\n"
		}
	}
	var text strings.Builder
	for _, outcome := range slices.Sorted(maps.Keys(groups)) {
		fmt.Fprint(&text, outcome, "\n", groups[outcome])
	}
	return text.String()
}

// CheckPin holds a refusal, or either outcome of a quirk, to the case's pin.
// [Case.Check] calls it; an op that judges its cases in another way calls it itself.
// A case of another folder need not have a pin, but its refusal must still be a
// [*schema.Error] with faults.
func (c Case) CheckPin(tb testing.TB, err error) {
	tb.Helper()
	var got string
	switch {
	case err != nil:
		first := faultsOf(tb, err)[0]
		got = strconv.Quote(first.Path) + " " + string(first.Code)
	case c.Quirk != "":
		got = accepted
	}
	key := c.pinKey()
	c.pins.mu.Lock()
	defer c.pins.mu.Unlock()
	if *update && Bundled() {
		c.pins.outcomes[key] = got
	}
	if want := c.pins.outcomes[key]; Bundled() || want != "" && got != "" {
		require.Equal(tb, want, got, "the pinned outcome; if the change is meant, run this package's TestVectors with -update\n%v", err)
	}
}
