// Package pvox holds the version 2 records, which describe PVOX voxel models.
package pvox
