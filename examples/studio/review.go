package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

const maxListed = 200

// A desk is one run of a reviewer's command. Whoever can open the database may
// review, so the name is for the record only.
type desk struct {
	*workflow.Engine
	out      io.Writer
	reviewer mcp.Caller

	name, views, licence, title, creator, reason string
}

func runReview(ctx context.Context, cfg config, args []string, out io.Writer) error {
	d := &desk{out: out}
	flags := flag.NewFlagSet("studio "+args[0], flag.ExitOnError)
	cfg.declare(flags)
	flags.StringVar(&d.name, "as", cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "operator"), "the reviewer's `NAME`, for the record")
	command, operands := d.list, 0
	switch args[0] {
	case "list":
		flags.StringVar(&d.views, "views", "", "write each attachment and its four views to a folder under `DIR`")
	case "approve":
		command, operands = d.approve, 1
		flags.StringVar(&d.licence, "licence", "", "its licence's `ID`, in place of the one that the requester stated")
		flags.StringVar(&d.title, "title", "", "its `TITLE`, in place of the one that list shows")
		flags.StringVar(&d.creator, "creator", "", "the `NAME` to credit, in place of the one that the requester stated")
	case "reject":
		command, operands = d.reject, 1
		flags.StringVar(&d.reason, "reason", "rights-refused", "the reason `CODE` that the requester sees")
	default:
		return errors.New(usage)
	}
	var ids []contracts.Segment
	for _ = flags.Parse(args[1:]); flags.NArg() > 0; _ = flags.Parse(flags.Args()[1:]) { // flags may follow the id too
		ids = append(ids, contracts.Segment(flags.Arg(0)))
	}
	if len(ids) != operands {
		return errors.New(usage)
	}
	// A mistyped folder must not look like a studio in which nothing waits.
	if _, err := os.Stat(filepath.Join(cfg.data, sqliteFile)); err != nil && cfg.postgres == "" {
		return errors.New("there is no studio there: give the host's own -data DIR or " + databaseVariable)
	}
	s, err := open(ctx, cfg)
	if err != nil {
		return err
	}
	defer s.close()
	d.Engine, d.reviewer = s.engine, mcp.Caller{Subject: "reviewer:" + d.name, Capabilities: []string{contracts.CapabilityReview}}
	err = command(ctx, cmp.Or(ids...))
	if refusal, ok := errors.AsType[*mcp.Error](err); ok {
		for _, fault := range refusal.Faults {
			err = fmt.Errorf("%w\n  %s", err, fault)
		}
	}
	return err
}

func (d *desk) list(ctx context.Context, _ contracts.Segment) error {
	cases, err := d.Waiting(ctx, d.reviewer, maxListed)
	if err != nil {
		return err
	}
	for _, c := range cases {
		// What the requester wrote is quoted, so that it cannot pass for anything else.
		stated, size := cmp.Or(c.Attestation, &contracts.RightsAttestation{}), c.Profile.Dimensions
		fmt.Fprintf(d.out, "%s\n  from     %q, since %s\n  request  %q\n  file     %q, %d bytes, %d triangles, %.3g by %.3g by %.3g metres\n",
			c.ResolutionID, c.Requester, c.Since.Format(time.DateTime), c.Request.Query,
			c.Source.Name, c.Profile.ByteLength, c.Profile.TriangleCount, size.Width, size.Height, size.Depth)
		fmt.Fprintf(d.out, "  credit   title %q, creator %q, notice %q, page %q\n  stated   basis %q, licence %q\n",
			titleOf(c), c.Credit.Creator, c.Credit.Notice, c.Credit.Page, stated.Basis, stated.LicenseID)
		if d.views != "" {
			if err := d.writeViews(ctx, c.ResolutionID); err != nil {
				return err
			}
		}
	}
	switch {
	case len(cases) == maxListed:
		fmt.Fprintf(d.out, "These are the oldest %d. More may be waiting.\n", maxListed)
	case len(cases) == 0:
		fmt.Fprintln(d.out, "Nothing is waiting for a review.")
	case d.views == "":
		fmt.Fprintln(d.out, "To look at the models, add -views DIR.")
	}
	return nil
}

func titleOf(c workflow.Case) string {
	query := []rune(string(c.Request.Query))
	return cmp.Or(string(c.Credit.Title), asset.Title(c.Source.Name), string(query[:min(len(query), 100)]))
}

func (d *desk) writeViews(ctx context.Context, id contracts.Segment) error {
	c, err := d.Inspect(ctx, d.reviewer, id)
	if err != nil {
		return err
	}
	dir := filepath.Join(d.views, string(id))
	files := map[string]contracts.Hash{string(c.Files[0].Name): c.Files[0].SHA256}
	for i, kind := range contracts.ViewKinds() {
		files[string(kind)+".png"] = c.Views[i].Original
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, hash := range files {
		if err := os.WriteFile(filepath.Join(dir, name), c.Contents[hash], 0o600); err != nil {
			return err
		}
	}
	fmt.Fprintf(d.out, "  views    %s\n", dir)
	return nil
}

func (d *desk) approve(ctx context.Context, id contracts.Segment) error {
	c, err := d.Inspect(ctx, d.reviewer, id)
	if err != nil {
		return err
	}
	licence := cmp.Or(contracts.ID(d.licence), cmp.Or(c.Attestation, &contracts.RightsAttestation{}).LicenseID)
	credit := c.Credit
	credit.Title, credit.Creator = contracts.Line(cmp.Or(d.title, titleOf(c))), cmp.Or(contracts.Line(d.creator), credit.Creator)
	if err := asset.License(&c.Model, licence, credit, "decided-by-reviewer"); err != nil {
		return fmt.Errorf("the model %w", err)
	}
	err = d.Approve(ctx, d.reviewer, id, c.CandidateID, workflow.Approval{
		Rights: c.Rights, Credit: &c.Credit, HumanReview: asset.Passed(asset.CheckApproved), AccessibilityReview: c.Gates.AccessibilityReview,
	})
	if err == nil {
		fmt.Fprintf(d.out, "Approved %q under %s. It is published when its requester confirms it.\n", credit.Title, licence)
	}
	return err
}

func (d *desk) reject(ctx context.Context, id contracts.Segment) error {
	c, err := d.Inspect(ctx, d.reviewer, id)
	if err == nil {
		err = d.Reject(ctx, d.reviewer, id, c.CandidateID, contracts.ReasonCode(d.reason))
	}
	if err == nil {
		fmt.Fprintf(d.out, "Rejected %q.\n", titleOf(c))
	}
	return err
}
