package stores

// ProcessID returns the id of the running server's process.
func (s *server) ProcessID() (pid int, err error) {
	err = s.withProcess(func(p *process) error {
		pid = p.cmd.Process.Pid
		return nil
	})
	return pid, err
}
