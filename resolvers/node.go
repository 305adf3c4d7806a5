package resolvers

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/view"
)

func (q query) Node(ctx context.Context, nodeID string) (view.Node, error) {
	nodes, failures, err := q.lens(ctx).Nodes(ctx, []id.Global{id.Parse(nodeID)})
	if err != nil {
		return nil, err
	}
	return nodes[0], failures[0]
}

func (q query) Nodes(ctx context.Context, ids []string) ([]view.Node, error) {
	nodes, failures, err := q.lens(ctx).Nodes(ctx, slice.Map(ids, id.Parse))
	for n, failure := range failures {
		if failure != nil {
			addItemError(ctx, n, failure)
		}
	}
	return nodes, err
}
