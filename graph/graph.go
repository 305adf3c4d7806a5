// Package graph executes operations on schema.graphqls. It holds gqlgen's executor, and a faster compiled
// writer for results without errors. The files that end in _gen.go are generated from the schema by `make
// generate`.
package graph
