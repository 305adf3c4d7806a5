// Package each has the one function on slices that the standard library lacks.
package each

// Of returns what convert gives for each item.
func Of[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for n, item := range items {
		converted[n] = convert(item)
	}
	return converted
}
