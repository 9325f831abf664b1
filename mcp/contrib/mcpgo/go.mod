module github.com/assetmcp/assetmcp/mcp/contrib/mcpgo

go 1.26.0

require (
	github.com/mark3labs/mcp-go v1.10.0
	github.com/assetmcp/assetmcp v0.0.0-20261227134525-b0c6aad84d57
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/go-json-experiment/json v0.0.0-20250223041408-d3c622f1b874 // indirect
	github.com/google/jsonschema-go v0.4.4 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.2 // indirect
	github.com/spf13/cast v1.7.1 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/time v0.14.0 // indirect
)

replace github.com/assetmcp/assetmcp => ../../..
