package prepare

import "golang.org/x/sys/unix"

// limitMemory makes a process's allocations fail past the limit. It ignores failures: the process may have
// ended, or a sandbox may forbid the call.
func limitMemory(pid int, bytes uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil)
}
