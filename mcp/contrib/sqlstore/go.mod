module github.com/assetmcp/assetmcp/mcp/contrib/sqlstore

go 1.26.0

require github.com/assetmcp/assetmcp v0.0.0-20261227134525-b0c6aad84d57

require (
	github.com/go-json-experiment/json v0.0.0-20250223041408-d3c622f1b874 // indirect
	github.com/google/jsonschema-go v0.4.4 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/assetmcp/assetmcp => ../../..
