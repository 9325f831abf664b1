package download_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/download"
)

func ExampleFetch() {
	ctx := context.Background()
	url := contracts.NewDownloadURL("http://127.0.0.1/desk.glb?signature=secret") // not HTTPS, so nothing is sent

	var file bytes.Buffer
	size, err := download.Fetch(ctx, &file, url, &download.Options{MaxBytes: 20 << 20})
	fmt.Println(size, err)
	// Output: 0 download: the URL must be a valid https URL
}
