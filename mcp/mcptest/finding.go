package mcptest

import (
	"context"
	"errors"

	"github.com/assetmcp/assetmcp/internal/suite"
)

// A Finding is one broken rule. Its fields are the name of the Check, the Rule,
// what was Observed instead, and the Cure. A suite returns its findings joined
// with [errors.Join], in the order of its checks.
type Finding suite.Finding

func (f *Finding) Error() string { return (*suite.Finding)(f).Error() }

// ownFindings gives the findings in a suite's error this package's type.
//
// The forwards in this package are types of their own, not aliases, because
// apidiff takes an alias of a type in another package for a breaking change.
func ownFindings(err error) error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return err
	}
	return errors.Join(convert(joined.Unwrap(), func(err error) error {
		if f, ok := errors.AsType[*suite.Finding](err); ok {
			return (*Finding)(f)
		}
		return err
	})...)
}

// convert applies f to each item. Nil stays nil.
func convert[From, To any](items []From, f func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, f(item))
	}
	return converted
}

// A check is a [suite.Check] of this package's.
type check[T any] struct {
	name, rule, cure string
	run              func(context.Context, T) error
}

func runChecks[T any](ctx context.Context, checks []check[T], subject func() T) error {
	return ownFindings(suite.Run(ctx, convert(checks, func(c check[T]) suite.Check[T] {
		return suite.Check[T]{Name: c.name, Rule: c.rule, Cure: c.cure, Run: c.run}
	}), subject))
}

func must[T any](v T, err error) T { return suite.Must(v, err) }
