package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// TestMain runs the tests beside the library that the tutorial's reader makes by hand.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "tutorial-")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(writeArmchair(filepath.Join(dir, "library", "teal-armchair")), os.Chdir(dir)); err != nil {
		log.Fatal(err, os.RemoveAll(dir))
	}
	defer os.RemoveAll(dir)
	m.Run()
}

func writeArmchair(dir string) error {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		return err
	}
	glb, err := furniture.GLB("teal_armchair")
	if err != nil {
		return err
	}
	var b workflow.Bundle
	scene, err := asset.Measure(&b, "model.glb", glb, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(asset.Draw(context.Background(), &b, scene), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	files := map[string][]byte{"model.glb": glb, "facts.json": regexp.MustCompile(`\{\s*"version"[^}]*}`).Find(page)}
	for i, side := range contracts.ViewKinds() {
		files[string(side)+".png"] = b.Contents[b.Views[i].Original]
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
