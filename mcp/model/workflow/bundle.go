package workflow

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// A Bundle is a model together with the bytes of its views and files.
// The zero Bundle is ready to be filled in.
type Bundle struct {
	Model
	Contents map[contracts.Hash][]byte // by SHA-256
}

// AddFile adds one of the model's files. The first is the one that a program opens.
func (b *Bundle) AddFile(name string, mediaType contracts.MIMEType, data []byte) {
	b.Files = append(b.Files, File{contracts.Line(name), mediaType, int64(len(data)), b.add(data)})
}

// SetViews sets the model's pictures: PNG files of 512 and of 1024 pixels square.
func (b *Bundle) SetViews(previews, originals review.Images) {
	for i := range b.Views {
		b.Views[i] = View{b.add(previews[i]), b.add(originals[i])}
	}
}

func (b *Bundle) add(data []byte) contracts.Hash {
	if b.Contents == nil {
		b.Contents = map[contracts.Hash][]byte{}
	}
	hash := contracts.HashOf(data)
	b.Contents[hash] = data
	return hash
}

// checkFiles checks that the contents hold each file as it is described.
func (b *Bundle) checkFiles() error {
	var f schema.Faults
	for i, file := range b.Files {
		data := b.Contents[file.SHA256]
		f.InItem("/files", i, func() {
			f.Equal(int64(len(data)) == file.Size && contracts.HashOf(data) == file.SHA256, "", "the size and hash of its contents")
		})
	}
	return f.Err()
}

// checkViews checks that the contents hold each picture, and that it is a proper one.
func (b *Bundle) checkViews() error {
	var f schema.Faults
	var previews review.Images
	for i, view := range b.Views {
		previews[i] = b.Contents[view.Preview]
		original := b.Contents[view.Original]
		f.InItem("/originals", i, func() {
			f.Include("", review.CheckOriginal(original, nil))
			f.Equal(contracts.HashOf(original) == view.Original, "", "the picture with the view's hash")
		})
	}
	f.Include("/previews", b.envelope(review.Subject{}, review.Evidence{}).CheckPreviews(previews, nil))
	return f.Err()
}

// pictureHashes returns the hashes of the views that have been set.
func (m *Model) pictureHashes() []contracts.Hash {
	var hashes []contracts.Hash
	for _, view := range m.Views {
		hashes = append(hashes, view.Preview, view.Original)
	}
	return slices.DeleteFunc(hashes, func(h contracts.Hash) bool { return h == "" })
}

// hashes returns the hashes of all the contents that m names.
func (m *Model) hashes() []contracts.Hash {
	hashes := m.pictureHashes()
	for _, file := range m.Files {
		hashes = append(hashes, file.SHA256)
	}
	return hashes
}
