package main

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

const (
	// stageTimeout bounds one stage. A job that has been running for longer was in
	// a process that died, so it is also how soon River may run the job again.
	stageTimeout = time.Minute

	keepResolutions = 7 * 24 * time.Hour

	// Retries and a cancel may each keep a resolution for longer, and it must not
	// outlive the versions that it has shown.
	keepWithdrawn = 8 * keepResolutions
)

type advanceJob struct {
	Resolution contracts.Segment `json:"resolution"`
}

func (advanceJob) Kind() string { return "advance" }

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune" }

// newQueue returns a River client, which can enqueue at once and works once it is started.
func (s *studio) newQueue() (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.advance))
	river.AddWorker(workers, river.WorkFunc(s.prune))
	hourly := river.NewPeriodicJob(river.PeriodicInterval(time.Hour),
		func() (river.JobArgs, *river.InsertOpts) { return pruneJob{}, &river.InsertOpts{MaxAttempts: 1} },
		&river.PeriodicJobOpts{RunOnStart: true})
	return river.NewClient(s.db.queue, &river.Config{
		Workers:              workers,
		Queues:               map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: painters}},
		PeriodicJobs:         []*river.PeriodicJob{hourly},
		JobTimeout:           stageTimeout,
		RescueStuckJobsAfter: stageTimeout + 5*time.Second,
		PollOnly:             true,
		FetchPollInterval:    250 * time.Millisecond,
		Logger:               warningsOf(s.log),
	})
}

func (s *studio) enqueue(ctx context.Context, tx *sql.Tx, job workflow.Job) error {
	var opts river.InsertOpts
	if job.Delay > 0 {
		opts.ScheduledAt = time.Now().Add(job.Delay)
	}
	_, err := s.queue.InsertTx(ctx, tx, advanceJob{job.ResolutionID}, &opts)
	return err
}

func (s *studio) advance(ctx context.Context, job *river.Job[advanceJob]) error {
	ctx, span := s.tracer.Start(ctx, "advance", trace.WithAttributes(attribute.String("resolution", string(job.Args.Resolution))))
	defer span.End()
	return s.engine.Advance(ctx, job.Args.Resolution)
}

func (s *studio) prune(ctx context.Context, _ *river.Job[pruneJob]) error {
	_, err := s.engine.Prune(ctx, keepResolutions)
	return errors.Join(err, s.catalog.prune(ctx, time.Now().Add(-keepWithdrawn)))
}
