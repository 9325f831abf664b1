// Package asset turns a glTF file into the facts that the workflow engine needs:
// its measurements, its views, its rights and its gates.
package asset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/examples/internal/render"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// Edition must change whenever the same files would give other facts or views,
// so that a catalogue is indexed afresh.
const Edition = "2"

// The contract has four gates, with grand names. These are the checks that
// really stand behind them here.
const (
	CheckParsed   contracts.ID = "parsed-as-gltf-no-virus-scan"
	checkMeasured contracts.ID = "measured-within-contract-limits"
	checkPlaced   contracts.ID = "placed-in-folder-by-operator"
	CheckApproved contracts.ID = "approved-by-reviewer"
	checkTitled   contracts.ID = "has-text-title-only"
)

// Passed records that a model has just passed a check.
func Passed(check contracts.ID) *workflow.Pass {
	return &workflow.Pass{Validator: check, Version: Edition, At: contracts.TimestampOf(time.Now())}
}

// Measure reads the model in data, and gives b its files, its measurements and
// the technical gate. The files that it refers to come from folder, if that is
// not nil. Nothing is converted: b gets the original bytes.
func Measure(b *workflow.Bundle, name string, data []byte, folder fs.FS) (*gltf.Model, error) {
	m, err := gltf.Read(data, folder)
	if err != nil {
		return nil, err
	}
	if b.Profile, err = profile(m); err != nil {
		return nil, err
	}
	b.Gates.TechnicalValidation = Passed(checkMeasured)
	if m.HasLines {
		b.FidelityWarnings = contracts.Lines{"The model also has points or lines, which its views and its size leave out."}
	}
	if across := max(b.Profile.Dimensions.Width, b.Profile.Dimensions.Depth); across > maxCell {
		b.FidelityWarnings = append(b.FidelityWarnings, fmt.Sprintf("The model is %.0f metres across, and is not split into cells. Its unit may not be the metre.", across))
	}

	if gltf.IsBinary(data) {
		b.AddFile(name, "model/gltf-binary", data)
	} else {
		b.AddFile(name, "model/gltf+json", data)
	}
	b.ContentHash = b.Files[0].SHA256
	for _, file := range m.Files {
		mediaType := http.DetectContentType(file.Data)
		if mediaType != "image/png" && mediaType != "image/jpeg" {
			mediaType = "application/octet-stream"
		}
		b.AddFile(file.Path, contracts.MIMEType(mediaType), file.Data)
		// The same .gltf with another texture is another model.
		b.ContentHash = contracts.HashOf([]byte(b.ContentHash + b.Files[len(b.Files)-1].SHA256))
	}
	return m, nil
}

// ErrFlat is the error for a model that has no extent on some axis.
var ErrFlat = errors.New("is flat, and the contract needs a width, a height and a depth")

// maxCell is the widest cell, in metres, that the contract allows a partitioned
// model. No model here is partitioned, but each must state a cell.
const maxCell = 32

func profile(m *gltf.Model) (contracts.TechnicalProfile, error) {
	var bounds contracts.Bounds
	for axis := range 3 {
		// Micrometres, since what is finer is the noise of 32-bit numbers.
		bounds.Min[axis], bounds.Max[axis] = math.Round(m.Min[axis]*1e6)/1e6, math.Round(m.Max[axis]*1e6)/1e6
		if bounds.Min[axis] == bounds.Max[axis] {
			return contracts.TechnicalProfile{}, ErrFlat
		}
	}
	size := bounds.Dimensions()
	size = contracts.Dimensions{Width: micrometres(size.Width), Height: micrometres(size.Height), Depth: micrometres(size.Depth)}
	return contracts.TechnicalProfile{
		Bounds: bounds, Dimensions: size, TriangleCount: m.Triangles,
		ByteLength: int64(m.Bytes), TextureByteLength: int64(m.TextureBytes), MaxTextureDimensionPx: m.MaxTexturePx,
		LODCount: 1, PartitionCount: 1, PartitionCellMetres: min(max(size.Width, size.Depth), maxCell),
	}, nil
}

func micrometres(x contracts.Metres) contracts.Metres {
	return contracts.Metres(math.Round(float64(x)*1e6) / 1e6)
}

// Draw gives b the four views of m.
func Draw(ctx context.Context, b *workflow.Bundle, m *gltf.Model) error {
	originals, previews, err := render.Views(ctx, m)
	if err == nil {
		b.SetViews(previews, originals)
	}
	return err
}

// License gives m its credit, the rights that go with a licence, and the
// accessibility gate. The policy says who decided that the licence applies.
func License(m *workflow.Model, licence contracts.ID, credit workflow.Credit, policy contracts.ID) error {
	if credit.Title == "" {
		return errors.New("has no title")
	}
	status := contracts.RightsAttributionRequired
	switch name := strings.ToUpper(string(licence)); {
	case name == "":
		return errors.New("has no licence: give it one with -licence")
	case strings.HasPrefix(name, "CC0") || name == "UNLICENSE" || name == "MIT-0" || name == "0BSD":
		status = contracts.RightsAllowed
	case credit.Creator != "" || credit.Notice != "":
	case strings.HasPrefix(name, "CC-BY"):
		return errors.New("has a licence that needs its creator's name: give that with -creator")
	default:
		credit.Notice = contracts.Line("Licensed under " + licence + ".")
	}
	m.Credit, m.Gates.AccessibilityReview = credit, Passed(checkTitled)
	m.Rights = &workflow.Rights{
		Status: status, LicenseID: licence, PolicyID: policy, PolicyVersion: Edition,
		DecisionID: contracts.ID(contracts.HashOf([]byte(string(m.ContentHash) + string(licence)))[:16]),
		ReviewedAt: contracts.TimestampOf(time.Now()),
	}
	return nil
}
