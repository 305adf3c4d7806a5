package view

// Batch is the results that stand at one place of a response: the posts of a page, say, or
// their authors. A field that is asked of one will be asked of all, so it is loaded for all
// at once, whatever the timing.
type Batch[T any] struct{ members []*T }

// Members returns the results, which share one lens.
func (b *Batch[T]) Members() []*T { return b.members }

// Batched is embedded in each type of result that has fields to load in batches.
type Batched[T any] struct {
	batch *Batch[T]
	index int
}

// Batch returns the result's batch and its index there, or nil if the result stands alone.
func (b *Batched[T]) Batch() (*Batch[T], int) { return b.batch, b.index }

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
