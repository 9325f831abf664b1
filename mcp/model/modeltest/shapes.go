package modeltest

import (
	"image/color"
	"sync"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest/internal/boxes"
	"github.com/assetmcp/assetmcp/review"
)

// A shape is a model of a few boxes, drawn when it is first shown.
type shape struct {
	boxes.Model
	id       contracts.AssetID
	keywords string
	pictures func() (previews, originals review.Images)
}

func newShape(id contracts.AssetID, keywords string, colour color.RGBA, parts ...contracts.Bounds) *shape {
	m := boxes.Model{Colour: colour, Boxes: parts}
	return &shape{m, id, keywords, sync.OnceValues(m.Draw)}
}

// box returns a part by its centre on the floor plan, its underside and its size.
func box(x, y, z, width, height, depth float64) contracts.Bounds {
	return contracts.Bounds{Min: [3]float64{x - width/2, y, z - depth/2}, Max: [3]float64{x + width/2, y + height, z + depth/2}}
}

// onLegs returns a top on four legs, with any further parts.
func onLegs(width, height, depth float64, more ...contracts.Bounds) []contracts.Bounds {
	const thickness = 0.05
	x, z := (width-2*thickness)/2, (depth-2*thickness)/2
	for _, at := range [][2]float64{{-x, -z}, {x, -z}, {-x, z}, {x, z}} {
		more = append(more, box(at[0], 0, at[1], thickness, height-thickness, thickness))
	}
	return append(more, box(0, height-thickness, 0, width, thickness, depth))
}

var catalogueShapes = sync.OnceValue(func() []*shape {
	bookcase := []contracts.Bounds{box(-0.435, 0, 0, 0.03, 1.9, 0.35), box(0.435, 0, 0, 0.03, 1.9, 0.35), box(0, 0, 0.165, 0.84, 1.9, 0.02)}
	for shelf := range 6 {
		bookcase = append(bookcase, box(0, 0.374*float64(shelf), -0.01, 0.84, 0.03, 0.33))
	}
	const all = " wooden wood furniture"
	return []*shape{
		newShape("walnut-bookcase", "tall walnut bookcase bookshelf shelves storage"+all, color.RGBA{150, 102, 66, 255}, bookcase...),
		newShape("oak-chair", "oak dining chair seat"+all, color.RGBA{214, 170, 110, 255},
			onLegs(0.45, 0.46, 0.45, box(0, 0.46, 0.2, 0.45, 0.45, 0.05))...),
		newShape("pine-table", "pine dining kitchen table"+all, color.RGBA{232, 200, 146, 255}, onLegs(1.6, 0.75, 0.9)...),
		newShape("park-bench", "green park garden bench seat"+all, color.RGBA{84, 150, 104, 255},
			onLegs(1.5, 0.45, 0.5, box(0, 0.45, 0.225, 1.5, 0.4, 0.05))...),
		newShape("bar-stool", "tall red bar stool seat"+all, color.RGBA{204, 84, 72, 255}, onLegs(0.36, 0.78, 0.36)...),
	}
})

// uploadShape stands for every attached file, since none is downloaded.
var uploadShape = sync.OnceValue(func() *shape {
	return newShape("writing-desk", "", color.RGBA{104, 140, 204, 255},
		onLegs(1.2, 0.76, 0.6, box(0.3, 0.5, 0, 0.42, 0.21, 0.5), box(0, 0.76, 0.2, 1.2, 0.18, 0.2))...)
})
