package slice

// These functions are for batches, in which each result stands at the index of its key and
// nil means absent or hidden.

// Pluck returns what part gives for each item, leaving out what is nil.
func Pluck[T, Part any](items []*T, part func(*T) *Part) []*Part {
	parts := make([]*Part, 0, len(items))
	for _, item := range items {
		if item == nil {
			continue
		}
		if p := part(item); p != nil {
			parts = append(parts, p)
		}
	}
	return parts
}

// Present returns the items that are not nil.
func Present[T any](items []*T) []*T { return Pluck(items, func(item *T) *T { return item }) }

// Only unpacks the answer to a batch of one.
func Only[T any](results []T, err error) (only T, _ error) {
	if err != nil {
		return only, err
	}
	return results[0], nil
}

// WhereKept calls load with only the keys that keep accepts. It returns a result for every key, which is
// the zero value for the keys that were not accepted.
func WhereKept[Key, Result any](keys []Key, keep func(Key) bool, load func([]Key) ([]Result, error)) ([]Result, error) {
	kept := make([]Key, 0, len(keys))
	for _, key := range keys {
		if keep(key) {
			kept = append(kept, key)
		}
	}
	if len(kept) == 0 {
		return make([]Result, len(keys)), nil
	}
	loaded, err := load(kept)
	if err != nil || len(kept) == len(keys) {
		return loaded, err
	}
	results := make([]Result, len(keys))
	for n, key := range keys {
		if keep(key) {
			results[n], loaded = loaded[0], loaded[1:]
		}
	}
	return results, nil
}
