package view

// Batch is the set of results at the same position in a response, such as the posts of a page, or their
// authors. A query selects the same fields on all of them. So when a field is first needed for one, it is
// loaded for all, and batching does not depend on timing.
type Batch[T any] struct{ members []*T }

// Members returns the results, which share one lens.
func (b *Batch[T]) Members() []*T { return b.members }

// Batched is embedded in each type of result that has fields to load in batches.
type Batched[T any] struct {
	batch *Batch[T]
	index int
}

// Batch returns the result's batch and its index in it. The batch is nil if the result belongs to none.
func (b *Batched[T]) Batch() (*Batch[T], int) { return b.batch, b.index }

//nolint:unused // FormBatch calls it through a constraint, which the linter does not follow.
func (b *Batched[T]) join(batch *Batch[T], index int) { b.batch, b.index = batch, index }

// FormBatch makes a batch of the results, none of which may be nil.
func FormBatch[T any, Result interface {
	*T
	join(*Batch[T], int)
}](members []*T) {
	batch := &Batch[T]{members}
	for n, member := range members {
		Result(member).join(batch, n)
	}
}
