// Package benchmarks measures the registry against its peers. It holds only
// benchmarks and tests.
package benchmarks
