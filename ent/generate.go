// Package ent is the client generated from ent/schema. It knows tables and no
// business rules; reach it through package shard.
package ent

//go:generate go tool ent generate --feature sql/upsert ./schema
