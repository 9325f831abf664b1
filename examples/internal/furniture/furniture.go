// Package furniture makes a few GLB models, so that the examples and their
// tests need no files from elsewhere.
package furniture

import (
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/assetmcp/assetmcp/examples/internal/gltf"
)

const (
	oak      finish = 0xd9a566
	walnut   finish = 0x8a5a3b
	teal     finish = 0x2f9196
	paleTeal finish = 0x48adb0
	mustard  finish = 0xf0b63f
	coral    finish = 0xe0705a
	linen    finish = 0xf7e9cf
	slate    finish = 0x4a5866
	brass    finish = 0xcfa94e
)

var designs = map[string]func(*workshop){
	"oak_dining_chair": diningChair,
	"teal_armchair":    func(w *workshop) { seating(w, 1, teal, paleTeal) },
	"teal_sofa":        func(w *workshop) { seating(w, 3, teal, paleTeal) },
	"coral_armchair":   func(w *workshop) { seating(w, 1, 0xc95c48, coral) },
	"round_oak_table":  roundTable,
	"brass_floor_lamp": floorLamp,
	"walnut_bookcase":  bookcase,
}

// GLB returns the model of that name, such as "oak_dining_chair".
func GLB(name string) ([]byte, error) {
	design, ok := designs[name]
	if !ok {
		return nil, fmt.Errorf("furniture: there is no %q", name)
	}
	w := &workshop{partOf: map[finish]int{}, frame: gltf.Identity}
	design(w)
	return gltf.Write(w.parts)
}

// Write writes every model into the folder dir, which it makes if need be.
func Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name := range designs {
		data, err := GLB(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name+".glb"), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func diningChair(w *workshop) {
	w.legs(oak, 0.17, 0.43, 0.16, 0.045, 0.021)
	for _, x := range []float64{-0.195, 0.195} {
		w.rod(oak, vec{x, 0.19, -0.185}, vec{x, 0.19, 0.185}, 0.01, 0.01)
	}
	w.rod(oak, vec{-0.195, 0.19, 0}, vec{0.195, 0.19, 0}, 0.01, 0.01)
	w.box(oak, vec{0, 0.44, 0}, vec{0.45, 0.036, 0.44}, 0.017)
	w.box(teal, vec{0, 0.474, 0.025}, vec{0.39, 0.046, 0.35}, 0.022)
	w.tilted(vec{0, 0.45, -0.19}, 10, func() {
		for i := -2.0; i <= 2; i++ {
			radius := 0.009 + 0.005*math.Floor(math.Abs(i)/2)
			w.rod(oak, vec{0.085 * i, 0, 0}, vec{0.095 * i, 0.37, 0}, radius, radius)
		}
		w.box(oak, vec{0, 0.39, 0}, vec{0.47, 0.09, 0.034}, 0.016)
	})
}

func seating(w *workshop, seats int, frame, cushions finish) {
	const seat = 0.58
	half := seat * float64(seats) / 2
	w.legs(walnut, half+0.03, 0.2, 0.28, 0.04, 0.028)
	w.box(frame, vec{0, 0.26, 0}, vec{2*half + 0.1, 0.14, 0.72}, 0.035)
	for _, side := range []float64{-1, 1} {
		w.box(frame, vec{side * (half + 0.065), 0.4, 0.01}, vec{0.14, 0.43, 0.76}, 0.06)
	}
	w.tilted(vec{0, 0.22, -0.3}, 10, func() { w.box(frame, vec{0, 0.31, 0}, vec{2*half + 0.12, 0.64, 0.14}, 0.06) })
	for i := range seats {
		x := seat*(float64(i)+0.5) - half
		w.box(cushions, vec{x, 0.39, 0.08}, vec{seat - 0.01, 0.14, 0.62}, 0.055)
		w.tilted(vec{x, 0.45, -0.22}, 12, func() { w.box(cushions, vec{0, 0.22, 0}, vec{seat - 0.02, 0.45, 0.14}, 0.065) })
	}
	w.tilted(vec{seat/2 - half - 0.05, 0.46, -0.05}, 22, func() { w.box(mustard, vec{0, 0.14, 0}, vec{0.34, 0.28, 0.1}, 0.049) })
}

func roundTable(w *workshop) {
	w.legs(oak, 0.24, 0.7, 0.24, 0.1, 0.032)
	w.disc(walnut, 0.65, 0.39, 0.06)
	w.disc(oak, 0.71, 0.55, 0.036)
}

func floorLamp(w *workshop) {
	w.disc(slate, 0, 0.17, 0.035)
	w.rod(brass, vec{0, 0.03, 0}, vec{0, 0.14, 0}, 0.035, 0.013)
	w.rod(brass, vec{0, 0.03, 0}, vec{0, 1.35, 0}, 0.013, 0.013)
	w.box(mustard, vec{0, 1.39, 0}, vec{0.09, 0.11, 0.09}, 0.044)
	w.turned(linen, vec{0, 1.22, 0}, vec{0, 1, 0}, [][2]float64{{0.235, 0}, {0.24, 0}, {0.15, 0.32}, {0.145, 0.32}, {0.235, 0}}...)
}

func bookcase(w *workshop) {
	w.legs(walnut, 0.36, 0.13, 0.1, 0.02, 0.024)
	w.box(oak, vec{0, 0.69, -0.145}, vec{0.86, 1.1, 0.012}, 0.002)
	for _, x := range []float64{-0.435, 0.435} {
		w.box(walnut, vec{x, 0.69, 0}, vec{0.03, 1.15, 0.33}, 0.006)
	}
	covers := []finish{teal, linen, coral, slate, mustard, paleTeal, linen}
	for shelf, books := range []int{13, 8, 11, 0} {
		y, x := 0.135+0.37*float64(shelf), -0.41
		w.box(walnut, vec{0, y, 0}, vec{0.86, 0.03, 0.32}, 0.006)
		for i := range books {
			width, height := 0.035+0.008*float64((i*5+shelf)%4), 0.21+0.018*float64((i*3+shelf)%5)
			flip := float64(1 - 2*(shelf%2))
			w.box(covers[(i+2*shelf)%len(covers)], vec{flip * (x + width/2), y + 0.015 + height/2, 0.03}, vec{width, height, 0.2}, 0.004)
			x += width + 0.003
		}
	}
}
