package export

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// Write brings dir up to date and returns what had drifted. It replaces and
// removes only files that the folder's index lists, and after an error the
// folder is as it was. Writers to one folder take turns.
func (e *Export) Write(dir string) ([]Drift, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	unlock, err := lock(root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p, err := e.plan(root)
	if err != nil || len(p.drift) == 0 {
		return nil, err
	}
	if p.old.Format != 0 && p.old.Writer != e.writer {
		return nil, fmt.Errorf("%s names another writer than %q; choose another folder", IndexFile, e.writer)
	}
	for _, d := range p.drift {
		if _, ours := slices.BinarySearch(p.old.Files, d.File); d.State == Changed && !ours && d.File != IndexFile {
			return nil, fmt.Errorf("%s was not written by an export; move it away or choose another folder", d.File)
		}
	}
	if err := p.apply(root, root.Rename); err != nil {
		return nil, err
	}
	return p.drift, nil
}

var errLocked = errors.New("another export is writing to this folder")

// lock waits for the folder's turn, but not for a writer that hangs.
func lock(root *os.Root) (unlock func(), err error) {
	const patience, pause = 30 * time.Second, 10 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		if unlock, err = tryLock(root); !errors.Is(err, errLocked) || time.Now().After(deadline) {
			return unlock, err
		}
	}
}

// A move is one rename, inside the folder.
type move struct{ from, to string }

// apply writes every new file to a staging folder, so that a full disk changes
// nothing, and then swaps them in by renames, which it can take back.
func (p plan) apply(root *os.Root, rename func(from, to string) error) error {
	stage, err := os.MkdirTemp(root.Name(), ".assetmcp-")
	if err != nil {
		return err
	}
	stage = filepath.Base(stage)
	moves, err := p.stage(root, stage)
	done := 0
	for err == nil && done < len(moves) {
		if err = rename(moves[done].from, moves[done].to); err == nil {
			done++
		}
	}
	if err != nil {
		for _, m := range slices.Backward(moves[:done]) {
			if undoErr := rename(m.to, m.from); undoErr != nil {
				return errors.Join(err, fmt.Errorf("earlier files remain in %s: %w", stage, undoErr))
			}
		}
	}
	_ = root.RemoveAll(stage) // a leftover is untidy, but the export is whole
	return err
}

// stage writes the new files, and returns the moves that put them in place.
func (p plan) stage(root *os.Root, stage string) ([]move, error) {
	var moves []move
	for i, d := range p.drift {
		staged := path.Join(stage, strconv.Itoa(i)+"-"+path.Base(d.File))
		if d.State != Missing {
			moves = append(moves, move{d.File, staged + ".old"})
		}
		if d.State == Stale {
			continue
		}
		if err := root.MkdirAll(path.Dir(d.File), 0o777); err != nil {
			return nil, err
		}
		if err := root.WriteFile(staged, p.content[d.File], 0o666); err != nil {
			return nil, err
		}
		moves = append(moves, move{staged, d.File})
	}
	return moves, nil
}
