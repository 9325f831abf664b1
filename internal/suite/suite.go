// Package suite runs the checks of the conformance suites, and holds what
// their packages share.
package suite

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// A Finding is one broken rule. A suite returns its findings joined with
// [errors.Join], in the order of its checks.
type Finding struct {
	Check    string // the check's stable name, such as "racing-claims"
	Rule     string // what must hold
	Observed string // what happened instead
	Cure     string // how to mend it
}

func (f *Finding) Error() string {
	return fmt.Sprintf("%s: %s\n\tobserved: %s\n\tcure: %s", f.Check, f.Rule, f.Observed, f.Cure)
}

// A Check tries one rule on a subject. The error of Run says what it observed.
type Check[T any] struct {
	Name, Rule, Cure string
	Run              func(context.Context, T) error
}

// Run gives each check in turn a subject of its own, and joins the findings.
// A panic is a finding too. It stops, with that error, when ctx ends.
// A check that returns a [*Finding] of its own ends the run with it.
func Run[T any](ctx context.Context, checks []Check[T], subject func() T) error {
	var findings []error
	for _, c := range checks {
		err := catchPanic(func() error { return c.Run(ctx, subject()) })
		if ctx.Err() != nil {
			return errors.Join(append(findings, ctx.Err())...)
		}
		if last, ok := errors.AsType[*Finding](err); ok {
			return errors.Join(append(findings, last)...)
		}
		if err != nil {
			findings = append(findings, &Finding{Check: c.Name, Rule: c.Rule, Observed: err.Error(), Cure: c.Cure})
		}
	}
	return errors.Join(findings...)
}

// Race releases n calls of f at once, and returns the first error by index.
func Race(n int, f func(i int) error) error {
	errs := make([]error, n)
	start := make(chan struct{})
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			<-start
			errs[i] = catchPanic(func() error { return f(i) })
		})
	}
	close(start)
	wg.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func catchPanic(f func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("panic: %v", v)
		}
	}()
	return f()
}

// Must returns v, and panics if there is an error. Fixtures and fakes use it.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
