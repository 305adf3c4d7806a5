package view

// Cohort is the results that stand at one place of a response: the posts of a
// page, say, or their authors. A field that one of them is asked for will be asked
// of all, so it is loaded for all at once, whatever the timing.
type Cohort[T any] struct{ members []*T }

// Members returns the results, which share one lens.
func (c *Cohort[T]) Members() []*T { return c.members }

// Seat is a result's place in its cohort. A result that stands alone has none.
type Seat[T any] struct {
	Cohort *Cohort[T]
	Index  int
}

// seatAll makes a cohort of the members, none of which is nil.
func seatAll[T any](members []*T, seatOf func(*T) *Seat[T]) {
	cohort := &Cohort[T]{members}
	for n, member := range members {
		*seatOf(member) = Seat[T]{cohort, n}
	}
}
