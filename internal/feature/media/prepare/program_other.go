//go:build !linux

package prepare

// limitMemory does nothing, because only Linux lets one process limit another.
func limitMemory(int, uint64) {}
