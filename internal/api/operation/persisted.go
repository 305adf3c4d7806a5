package operation

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/memo"
)

const persistedCacheBytes = 8 << 20

// Policy restricts the operations that a runner accepts. Its zero value accepts all.
type Policy struct {
	// Trusted, unless nil, holds the only documents that may run.
	Trusted         Trusted
	NoIntrospection bool
}

func (p Policy) allow(definition *ast.OperationDefinition) error {
	introspects := func(field string) bool { return field == "__schema" || field == "__type" || field == "_service" }
	if p.NoIntrospection && slices.ContainsFunc(rootFields(definition.SelectionSet, nil), introspects) {
		return fault.New(fault.Forbidden, "Introspection is turned off on this server. Read schema.graphqls instead.")
	}
	return nil
}

// newPersistedQueries holds the queries that clients have sent with their hashes. Each server
// has its own: a miss costs a client one more request.
func newPersistedQueries() memo.Cache[string, string] {
	const bytesPerEntry = 256
	return memo.New(memo.Options[string, string]{
		Capacity: persistedCacheBytes,
		Weigh: func(_, query string) uint32 {
			return uint32(len(query) + bytesPerEntry) //nolint:gosec // A request is at most 1 MiB.
		},
		InCaller: true,
	})
}

// queryOf returns the text that the request holds or names, if the policy lets it run.
func (r *Runner) queryOf(request Request) (string, error) {
	hash := request.queryHash()
	switch {
	case r.policy.Trusted != nil:
		name := cmp.Or(request.DocumentID, hash)
		if request.Query != "" {
			name = hashOf(request.Query)
		}
		if query, ok := r.policy.Trusted[strings.TrimPrefix(name, "sha256:")]; ok {
			return query, nil
		}
		return "", fault.New(fault.Forbidden, "This server runs only trusted documents, and this is not one of them. Add it to --trusted-documents.")
	case request.Query == "" && hash == "":
		return "", fault.BadInput("documentId", "This server has no list of documents. Send the query, or start it with --trusted-documents.")
	case request.Query == "":
		if query, ok := r.persisted.GetIfPresent(hash); ok {
			return query, nil
		}
		// Clients know this message by its exact words, and answer it by sending the query.
		return "", fault.New(fault.PersistedQueryNotFound, "PersistedQueryNotFound")
	case hash != "":
		// Without this check, one client could store its own query under a hash that another client uses.
		if hash != hashOf(request.Query) {
			return "", fault.BadInput("extensions", "sha256Hash must be the SHA-256 of the query, in lower-case hex.")
		}
		r.persisted.Set(hash, strings.Clone(request.Query))
	}
	return request.Query, nil
}

func hashOf(query string) string {
	sum := sha256.Sum256([]byte(query))
	return hex.EncodeToString(sum[:])
}
