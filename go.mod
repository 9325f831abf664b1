module github.com/assetmcp/assetmcp

go 1.26.0

require (
	github.com/go-json-experiment/json v1.27.2
	github.com/google/jsonschema-go v0.4.4
	github.com/stretchr/testify v1.12.1
	golang.org/x/text v0.45.0
)

require go.yaml.in/yaml/v3 v3.0.5 // indirect
