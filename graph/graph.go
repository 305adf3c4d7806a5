// Package graph executes operations on schema.graphqls. The files that end in
// _gen.go are generated from it by `make generate`.
package graph
