package app

import (
	"fmt"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/api/operation"
)

// PolicyOptions are the flags that restrict which operations clients may run.
type PolicyOptions struct {
	TrustedDocuments []string `placeholder:"FILE" help:"Run only the GraphQL documents in this manifest, as written by Relay, Apollo or GraphQL Code Generator. Repeat the flag for each app or release."`
	Introspection    string   `enum:"on,off" default:"on" placeholder:"on|off" help:"Whether clients may read the schema by introspection. The playground needs it (default: on)."`
}

func (o PolicyOptions) policy(schema *ast.Schema) (policy operation.Policy, err error) {
	policy.NoIntrospection = o.Introspection == "off"
	if len(o.TrustedDocuments) == 0 {
		return policy, nil
	}
	if policy.Trusted, err = operation.ReadTrusted(schema, o.TrustedDocuments); err != nil {
		return policy, fmt.Errorf("--trusted-documents: %w", err)
	}
	return policy, nil
}
