package operation

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Trusted holds documents, each under its id and under the SHA-256 of its text.
type Trusted map[string]string

// ReadTrusted merges the manifests of several apps or releases. It fails on a document that
// does not fit the schema, so that the operator learns of it before a client does.
func ReadTrusted(schema *ast.Schema, paths []string) (Trusted, error) {
	trusted, valid := Trusted{}, newDocuments(schema)
	for _, path := range paths {
		listed, err := readManifest(path)
		if err != nil {
			return nil, err
		}
		for _, id := range slices.Sorted(maps.Keys(listed)) {
			query, name := listed[id], strings.TrimPrefix(id, "sha256:")
			if _, errs := valid.load(query); errs != nil {
				return nil, fmt.Errorf("%s: document %q: %w", path, id, errs[0])
			}
			if earlier, taken := trusted[name]; taken && earlier != query {
				return nil, fmt.Errorf("%s: the id %q already belongs to another document", path, id)
			}
			trusted[name], trusted[hashOf(query)] = query, query
		}
	}
	return trusted, nil
}

// Add trusts documents that are sent by their text or by its hash.
func (t Trusted) Add(documents []string) {
	for _, query := range documents {
		t[hashOf(query)] = query
	}
}

// readManifest takes the map of ids to texts that Relay and GraphQL Code Generator write,
// or Apollo's list of operations.
func readManifest(path string) (map[string]string, error) {
	text, err := os.ReadFile(path) //nolint:gosec // The operator names it.
	if err != nil {
		return nil, err
	}
	var apollo struct{ Operations []struct{ ID, Body string } }
	listed := map[string]string{}
	if json.Unmarshal(text, &apollo) == nil && apollo.Operations != nil {
		for _, each := range apollo.Operations {
			listed[each.ID] = each.Body
		}
	} else {
		err = json.Unmarshal(text, &listed)
	}
	if err != nil || len(listed) == 0 {
		return nil, errors.Join(fmt.Errorf(`%s must be JSON such as {"ID": "query { ... }"}, or an Apollo manifest, with at least one document`, path), err)
	}
	return listed, nil
}
