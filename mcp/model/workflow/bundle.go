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

// checkContents checks that the contents hold each file, and each picture that has
// been set, as it is described. Nothing else may reach the store.
func (b *Bundle) checkContents() error {
	if _, err := schema.Normalize(struct {
		Files []File `json:"files" maxItems:"1000"`
	}{b.Files}); err != nil {
		return err
	}
	var f schema.Faults
	holds := func(hash contracts.Hash) bool {
		return len(b.Contents[hash]) > 0 && contracts.HashOf(b.Contents[hash]) == hash
	}
	for i, file := range b.Files {
		f.InItem("/files", i, func() {
			f.Equal(holds(file.SHA256) && int64(len(b.Contents[file.SHA256])) == file.Size, "", "the size and hash of its contents")
		})
	}
	for i, view := range b.Views {
		f.InItem("/views", i, func() {
			f.Equal(view == View{} || holds(view.Preview) && holds(view.Original), "", "the hashes of two pictures in the contents")
		})
	}
	return f.Err()
}

// checkViews checks that each picture is a proper one.
func (b *Bundle) checkViews() error {
	var f schema.Faults
	var previews review.Images
	for i, view := range b.Views {
		previews[i] = b.Contents[view.Preview]
		f.InItem("/originals", i, func() { f.Include("", review.CheckOriginal(b.Contents[view.Original], nil)) })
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
