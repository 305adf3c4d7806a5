// Package graph executes operations on schema.graphqls: gqlgen's executor, and a
// compiled writer that spares it the common case. The files that end in _gen.go are
// generated from the schema by `make generate`.
package graph
