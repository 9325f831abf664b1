package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A file's URI is that of its model's manifest, with another ending.
const manifestEnding, fileEnding = "/manifest", "/files/"

func fileURI(manifest, hash string) string {
	return strings.TrimSuffix(manifest, manifestEnding) + fileEnding + hash
}

// parseFileURI is the inverse of fileURI.
func parseFileURI(text string) (manifest contracts.ResourceURI, hash contracts.Hash, ok bool) {
	last := strings.LastIndexByte(text, '/') + 1
	base, ok := strings.CutSuffix(text[:last], fileEnding)
	manifest, err := contracts.ParseResourceURI(base + manifestEnding)
	return manifest, contracts.Hash(text[last:]), ok && err == nil && manifest.Template != contracts.ResolutionTemplate
}

// serveFiles adds files to the resources that serve manifests, so that both are
// behind the same check of access.
func (e *Engine) serveFiles(family *mcp.Family) {
	for i, resources := range family.Resources {
		files := fileTemplates(resources.Templates)
		if files == nil {
			continue
		}
		family.Resources[i].Templates = slices.Concat(resources.Templates, files)
		family.Resources[i].Read = func(ctx context.Context, caller mcp.Caller, text string) (mcp.ResourceContents, error) {
			manifest, hash, ok := parseFileURI(text)
			if !ok {
				return resources.Read(ctx, caller, text)
			}
			contents, err := e.readFile(ctx, model.Call{Requester: e.cfg.Options.Requester(caller)}, manifest, hash)
			if errors.Is(err, model.ErrNotFound) {
				err = model.ErrNotFound // in the same words, whoever did not find it
			}
			contents.URI = text
			return contents, err
		}
	}
}

// fileTemplates returns a template for files beside each one for manifests.
func fileTemplates(templates []mcp.ResourceTemplate) (files []mcp.ResourceTemplate) {
	for _, t := range templates {
		switch contracts.URITemplate(t.URITemplate) {
		case contracts.CandidateManifestTemplate:
			t.Name, t.Title = "model_candidate_file", "Candidate file"
		case contracts.CatalogManifestTemplate:
			t.Name, t.Title = "model_catalog_file", "Catalogue model file"
		default:
			continue
		}
		t.Description = "One of the files that the model's manifest lists. Take its URI from there."
		t.URITemplate, t.MIMEType = fileURI(t.URITemplate, "{sha256}"), ""
		files = append(files, t)
	}
	return files
}

func (e *Engine) readFile(ctx context.Context, call model.Call, manifest contracts.ResourceURI, hash contracts.Hash) (mcp.ResourceContents, error) {
	c, err := e.at(ctx, call, manifest)
	if err != nil {
		return mcp.ResourceContents{}, err
	}
	i := slices.IndexFunc(c.Model.Files, func(f File) bool { return f.SHA256 == hash })
	if i < 0 {
		return mcp.ResourceContents{}, model.ErrNotFound
	}
	file := c.Model.Files[i]
	if file.Size > e.cfg.MaxFileBytes {
		return mcp.ResourceContents{}, &mcp.Error{
			Code:    mcp.CodeDisabled,
			Message: fmt.Sprintf("This server sends no file above %d bytes.", e.cfg.MaxFileBytes),
		}
	}
	data, err := e.read(ctx, manifest.ResolutionID, c, hash)
	if err == nil && int64(len(data)) != file.Size {
		err = fmt.Errorf("workflow: a file of %s does not have the size that its manifest gives", c.identifier())
	}
	return mcp.ResourceContents{MIMEType: string(file.MediaType), Blob: data, Immutable: manifest.AssetID != ""}, err
}
