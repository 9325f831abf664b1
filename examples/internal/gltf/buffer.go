package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

type buffer struct {
	URI        string
	ByteLength integer

	data []byte
}

type bufferView struct{ Buffer, ByteOffset, ByteLength, ByteStride integer }

func (r *reader) loadBuffers() (err error) {
	for i, b := range r.Buffers {
		switch {
		case b == nil:
			continue
		case b.URI != "":
			if b.data, err = r.load(b.URI); err != nil {
				return err
			}
		case i == 0:
			b.data = r.bin
		}
		if len(b.data) < int(b.ByteLength) {
			return fmt.Errorf("buffer %d is missing or cut short", i)
		}
	}
	return nil
}

// view returns the bytes of a buffer view, and its stride if it has one.
func (r *reader) view(i integer) (data []byte, stride int, err error) {
	v, err := at(r.BufferViews, i, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	b, err := at(r.Buffers, v.Buffer, "buffer")
	if err != nil {
		return nil, 0, err
	}
	if int(v.ByteOffset+v.ByteLength) > len(b.data) {
		return nil, 0, fmt.Errorf("buffer view %d reaches past its buffer", i)
	}
	return b.data[v.ByteOffset:][:v.ByteLength], int(v.ByteStride), nil
}

// ErrIncomplete is the error for a model that has no folder and needs one.
var ErrIncomplete = errors.New("refers to another file, but must be complete in itself")

// load returns what a data URI holds, or the file that a relative URI names.
func (r *reader) load(uri string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(uri, "data:"); ok {
		_, encoded, ok := strings.Cut(rest, ";base64,")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if !ok || err != nil {
			return nil, errors.New("has a data URI that is not base64")
		}
		return data, nil
	}
	if r.folder == nil {
		return nil, ErrIncomplete
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri // many exporters do not escape a file's name
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if strings.HasPrefix(name, "../") {
		return nil, fmt.Errorf("refers to %.200q, which is outside its folder", name)
	}
	if !fs.ValidPath(name) || strings.Contains(name, ":") {
		return nil, errors.New("refers to a file outside its folder")
	}
	for _, file := range r.model.Files {
		if file.Path == name {
			return file.Data, nil
		}
	}
	if len(r.model.Files) == maxFiles {
		return nil, fmt.Errorf("refers to more than %d files", maxFiles)
	}
	data, err := ReadFile(r.folder, name, MaxBytes-r.model.Bytes)
	if err != nil {
		return nil, fmt.Errorf("refers to %.200q, which %w", name, err)
	}
	r.model.Bytes += len(data)
	r.model.Files = append(r.model.Files, File{name, data})
	return data, nil
}

// ReadFile reads a regular file of at most limit bytes. Its error completes a
// sentence that begins with the file's name.
func ReadFile(folder fs.FS, name string, limit int) ([]byte, error) {
	// Look before opening, which would wait for ever on a named pipe.
	info, err := fs.Stat(folder, name)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > int64(limit):
		return nil, fmt.Errorf("is too large: %d bytes, with room for %d", info.Size(), limit)
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, unreadable(err)
	}
	return data, nil
}

func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}
