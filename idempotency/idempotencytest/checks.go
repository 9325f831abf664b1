package idempotencytest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
)

func checkFirstClaimStands(ctx context.Context, p *probe) error {
	c := p.offer("k")
	p.wins(ctx, c, "the first claim")
	p.holds(ctx, c, c.Record, "the second claim")
	p.holds(ctx, c, c.Record, "the third claim")
	return p.err
}

func checkDistinctKeys(ctx context.Context, p *probe) error {
	long := strings.Repeat("k", 127)
	longRequester := strings.Repeat("界", 255-len(p.requester))
	parts := [][3]string{
		{"a", "t", "k"}, {"b", "t", "k"}, {"a", "u", "k"}, {"a", "t", "l"},
		{"A", "t", "k"}, {"a", "T", "k"}, {"a", "t", "K"}, {"a ", "t", "k"},
		{"\u00e1", "t", "k"}, {"a\u0301", "t", "k"}, {`a'"\%`, "t", "k"},
		{"a", "t", long + "1"}, {"a", "t", long + "2"},
		{longRequester + "1", "t", "k"}, {longRequester + "2", "t", "k"},
	}
	for _, sep := range []string{"", ":", "/", "|", ".", "-", "_", " "} {
		parts = append(parts, [3]string{"w" + sep + "x", "y", "z"}, [3]string{"w", "x" + sep + "y", "z"}, [3]string{"w", "x", "y" + sep + "z"})
	}
	for _, part := range parts {
		c := p.offer(part[2])
		c.Key.Requester, c.Key.Tool = p.requester+part[0], part[1]
		p.wins(ctx, c, fmt.Sprintf("the key that ends in %+.24q", part))
	}
	return p.err
}

func checkExactBytes(ctx context.Context, p *probe) error {
	binary := make([]byte, 2<<20)
	for i := range binary {
		binary[i] = byte(i)
	}
	for i, result := range [][]byte{[]byte(` {"b": 1.0, "a": "\u00e9"} ` + "\r\n"), binary[:256], binary} {
		what := fmt.Sprintf("a result of %d bytes", len(result))
		record := claimRecord(idempotency.StateDone, result)
		swapped, imported := p.offer(fmt.Sprint("swapped", i)), p.offer(fmt.Sprint("imported", i))
		p.wins(ctx, swapped, what)
		p.swap(ctx, swapped.Key, swapped.Record, record)
		p.holds(ctx, swapped, record, what+", swapped in")
		imported.Record = record
		p.wins(ctx, imported, what)
		p.holds(ctx, imported, record, what+", in a claim")
	}
	return p.err
}

func checkNoSharedMemory(ctx context.Context, p *probe) error {
	c := p.offer("k")
	claimed := bytes.Clone(c.Record)
	clear(p.wins(ctx, c, "the first claim").Record)
	clear(c.Record)
	clear(p.holds(ctx, c, claimed, "after the claim's slices were zeroed").Record)
	p.holds(ctx, c, claimed, "after a returned slice was zeroed")

	c.Record = claimed
	next := p.finish(ctx, c)
	done := bytes.Clone(next)
	clear(next)
	p.holds(ctx, c, done, "after Swap's slice was zeroed")
	return p.err
}

func checkAge(ctx context.Context, p *probe) error {
	c := p.offer("k")
	p.aged(p.wins(ctx, c, "the first claim"), 0, "a new record")
	p.clock.Advance(time.Minute)
	p.aged(p.holds(ctx, c, c.Record, "a minute later"), time.Minute, "a minute later")
	p.clock.Advance(time.Minute)
	p.aged(p.holds(ctx, c, c.Record, "after another claim"), 2*time.Minute, "after another claim")
	done := p.finish(ctx, c)
	p.aged(p.holds(ctx, c, done, "after a swap"), 2*time.Minute, "after a swap")

	p.clock.Advance(replayLifetime)
	again := rivalOf(c)
	p.wins(ctx, again, "after the expiry")
	p.aged(p.holds(ctx, c, again.Record, "claimed anew"), 0, "claimed anew after the expiry")
	return p.err
}

func checkRetention(ctx context.Context, p *probe) error {
	for _, retention := range []time.Duration{time.Hour, 3 * replayLifetime} {
		abandoned, finished := p.offer("abandoned"+retention.String()), p.offer("finished"+retention.String())
		abandoned.Retention, finished.Retention = retention, retention
		// The second round shows that a key claimed anew gets a new expiry.
		for _, when := range []string{"a new key", "at the expiry", "at the second expiry"} {
			abandoned, finished = rivalOf(abandoned), rivalOf(finished)
			p.wins(ctx, abandoned, when)
			p.wins(ctx, finished, when)
			p.clock.Advance(retention - time.Second)
			done := p.finish(ctx, finished)
			p.holds(ctx, abandoned, abandoned.Record, "an unfinished claim, a second before its expiry")
			p.holds(ctx, finished, done, "a result, a second before its expiry")
			p.clock.Advance(time.Second)
		}
	}
	return p.err
}

func checkImportedExpiry(ctx context.Context, p *probe) error {
	c := p.offer("k")
	c.Retention, c.ExpiresAt = 0, p.clock.Now().Add(2*replayLifetime).In(time.FixedZone("", 5*60*60))
	p.wins(ctx, c, "the import")
	p.clock.Advance(2*replayLifetime - time.Second)
	p.holds(ctx, p.offer("k"), c.Record, "a second before ExpiresAt")
	p.clock.Advance(time.Second)
	p.wins(ctx, p.offer("k"), "at ExpiresAt")

	c.Key.IdempotencyKey = "past"
	p.wins(ctx, c, "the import of an expired row")
	p.wins(ctx, p.offer("past"), "after the import of an expired row")
	return p.err
}

func checkSwap(ctx context.Context, p *probe) error {
	finished, freed := p.offer("finished"), p.offer("freed")
	p.wins(ctx, finished, "the first claim")
	p.wins(ctx, freed, "the first claim")
	p.clock.Advance(time.Hour)
	p.holds(ctx, finished, p.finish(ctx, finished), "after a swap, an hour after the claim")
	p.swap(ctx, freed.Key, freed.Record, nil)
	p.wins(ctx, rivalOf(freed), "after a swap to nil")
	return p.err
}

func checkLateWriter(ctx context.Context, p *probe) error {
	late := p.offer("k")
	p.wins(ctx, late, "the first claim")
	p.swap(ctx, late.Key, late.Record, nil)
	p.finish(ctx, late)
	late = rivalOf(late)
	p.wins(ctx, late, "after a swap of a deleted record")

	p.clock.Advance(replayLifetime)
	p.finish(ctx, late)
	newer := rivalOf(late)
	p.wins(ctx, newer, "after a swap of an expired record")
	p.finish(ctx, late)
	p.holds(ctx, newer, newer.Record, "after an earlier claim wrote its result")
	p.swap(ctx, late.Key, late.Record, nil)
	p.holds(ctx, newer, newer.Record, "after an earlier claim freed the key")

	// Imported rows can have equal bytes under different keys.
	twins := []idempotency.Claim{newer, newer, newer}
	twins[0].Key.Requester += "2"
	twins[1].Key.Tool += "2"
	twins[2].Key.IdempotencyKey += "2"
	for _, twin := range twins {
		p.wins(ctx, twin, "another key")
	}
	p.finish(ctx, twins[0])
	p.swap(ctx, twins[1].Key, newer.Record, nil)
	p.finish(ctx, twins[2])
	p.holds(ctx, newer, newer.Record, "after swaps of other keys with equal records")
	return p.err
}

func checkQuota(ctx context.Context, p *probe) error {
	running, finished := p.offerWithin(2, "running"), p.offerWithin(2, "finished")
	p.wins(ctx, running, "the first key of two")
	p.holds(ctx, running, running.Record, "the first key again")
	p.wins(ctx, finished, "the second key of two")
	done := p.finish(ctx, finished)
	p.clock.Advance(time.Hour)
	p.overQuota(ctx, p.offerWithin(2, "third"), "the third key of two")
	p.holds(ctx, running, running.Record, "a claim, at the quota")
	p.holds(ctx, finished, done, "a result, at the quota")
	p.holds(ctx, running, p.finish(ctx, running), "a result stored at the quota")
	p.wins(ctx, p.offerWithin(3, "third"), "the refused key, under a larger quota")
	return p.err
}

func checkQuotaScope(ctx context.Context, p *probe) error {
	p.wins(ctx, p.offerWithin(1, "k"), "a new requester")
	otherTool, otherRequester := p.offerWithin(1, "l"), p.offerWithin(1, "m")
	otherTool.Key.Tool = "cancel"
	otherRequester.Key.Requester += "2"
	p.wins(ctx, otherTool, "another tool")
	p.wins(ctx, otherRequester, "another requester")
	return p.err
}

func checkQuotaFreed(ctx context.Context, p *probe) error {
	c := p.offerWithin(1, "deleted")
	p.wins(ctx, c, "the first key")
	p.swap(ctx, c.Key, c.Record, nil)
	p.wins(ctx, p.offerWithin(1, "expired"), "after the only record was deleted")
	p.clock.Advance(replayLifetime)
	p.wins(ctx, p.offerWithin(1, "last"), "after the only record expired")
	return p.err
}

// A race can be lost by luck, so each is run several times.
const racers, rounds = 16, 8

func checkRacingClaims(ctx context.Context, p *probe) error {
	for round := range 2 * rounds {
		name := strconv.Itoa(round / 2) // new in even rounds, expired in odd ones
		var winners atomic.Int32
		got := make([][]byte, racers)
		err := suite.Race(racers, func(i int) error {
			racer, c := p.fork(), p.offer(name)
			got[i] = racer.claim(ctx, c, "a racing claim").Record
			if bytes.Equal(got[i], c.Record) {
				winners.Add(1)
			}
			return racer.err
		})
		if err != nil {
			return err
		}
		if n := winners.Load(); n != 1 {
			return fmt.Errorf("%d of %d claims won", n, racers)
		}
		for _, record := range got {
			if !bytes.Equal(record, got[0]) {
				return errors.New("the claims got different records")
			}
		}
		p.clock.Advance(replayLifetime)
	}
	return nil
}

// Each racer reads the key after its own swap. By then one swap has won, so
// two readings differ only if a second took effect.
func checkRacingSwaps(ctx context.Context, p *probe) error {
	for round := range rounds {
		c := p.offer(strconv.Itoa(round))
		p.wins(ctx, c, "the first claim")
		got := make([][]byte, racers)
		err := suite.Race(racers, func(i int) error {
			racer := p.fork()
			racer.finish(ctx, c)
			got[i] = racer.claim(ctx, rivalOf(c), "after a racing swap").Record
			return racer.err
		})
		if err != nil {
			return err
		}
		for _, record := range got {
			p.holds(ctx, c, record, "the record that a racer read after its swap")
		}
	}
	return p.err
}

func checkRacingQuota(ctx context.Context, p *probe) error {
	const quota = 3
	for round := range rounds {
		var stored atomic.Int32
		err := suite.Race(racers, func(i int) error {
			c := p.offerWithin(quota, strconv.Itoa(i))
			c.Key.Tool += strconv.Itoa(round)
			_, err := p.store.Claim(ctx, c)
			if err == nil {
				stored.Add(1)
			} else if !errors.Is(err, idempotency.ErrQuota) {
				return fmt.Errorf("a racing Claim failed: %w", err)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if n := stored.Load(); n != quota {
			return fmt.Errorf("%d new keys were stored under a quota of %d", n, quota)
		}
	}
	return nil
}
