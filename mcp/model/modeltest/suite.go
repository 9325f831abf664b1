package modeltest

import (
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// TestBackend checks the promises of [model.Backend] that the registry cannot
// check from outside. It returns nil, or a [*Finding] for each broken rule, joined.
//
// It starts dozens of resolutions, confirms some, publishes the scenario's
// attachment and rebuilds the index, so give the backend scratch storage. A backend
// may work in the background: the suite polls. If it runs out of time, it stops
// with a finding whose Check is "timeout".
//
// It cannot see whether a rights review or a gate was really carried out, and
// it catches a race only if the race happens in one of its rounds.
func TestBackend(ctx context.Context, backend model.Backend, scenario Scenario) error {
	return runChecks(ctx, checks(), backend, scenario)
}

func runChecks(ctx context.Context, all []suite.Check[*probe], backend model.Backend, scenario Scenario) error {
	s, err := scenario.withDefaults()
	if backend == nil {
		err = errors.New("there is no backend")
	}
	if err != nil {
		return fmt.Errorf("modeltest: TestBackend: %w", err)
	}
	for i, c := range all {
		all[i].Run = func(ctx context.Context, p *probe) error { return p.run(ctx, c) }
	}
	return suite.Run(ctx, all, func() *probe { return newProbe(backend, s) })
}

// A leftOut is the reason why a check could show nothing.
type leftOut string

func (reason leftOut) Error() string { return string(reason) }

// run runs a check, and tells a broken rule from the other ways in which it can end.
func (p *probe) run(ctx context.Context, c suite.Check[*probe]) error {
	err := c.Run(ctx, p)
	if errors.Is(err, context.DeadlineExceeded) {
		return &Finding{
			Check:    "timeout",
			Rule:     "every call answers, and every resolution becomes final or waits for a person, within the time allowed",
			Observed: fmt.Sprintf("in the check %s, %v; the later checks were not run", c.Name, err),
			Cure:     "see that the backend's workers run during the test, or raise Scenario.Timeout",
		}
	}
	p.tidy(ctx)
	if reason, ok := errors.AsType[leftOut](err); ok {
		p.Logf("modeltest: the check %s was left out: %s", c.Name, reason)
		return nil
	}
	return err
}
