// Package slice has the functions on slices that the standard library lacks.
package slice

// Map returns what convert gives for each item.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for n, item := range items {
		converted[n] = convert(item)
	}
	return converted
}
