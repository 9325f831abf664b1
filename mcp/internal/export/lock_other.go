//go:build !(darwin || dragonfly || freebsd || linux || netbsd || openbsd)

package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// tryLock takes the folder for one writer, or returns errLocked.
func tryLock(root *os.Root) (unlock func(), err error) {
	const name = ".assetmcp-lock"
	if err := root.Mkdir(name, 0o777); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%w; if none is running, delete %s", errLocked, name)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = root.Remove(name) }, nil // a leftover is named to the next writer
}
