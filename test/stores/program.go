package stores

import "os/exec"

// Program is any other process that a test starts, such as a Kith server. On Linux it dies with the
// test process, as the stores do.
type Program struct{ process *process }

// StartProgram starts the command.
func StartProgram(cmd *exec.Cmd) (Program, error) {
	p, err := spawn(cmd)
	return Program{p}, err
}

// Exited is closed once the program has ended and its output has been written.
func (p Program) Exited() <-chan struct{} { return p.process.exited }

// Kill ends the program as kill -9 does, and returns once it is gone.
func (p Program) Kill() error { return p.process.kill() }
