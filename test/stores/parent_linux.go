package stores

import (
	"cmp"
	"os"
	"syscall"
)

func dieWithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr {
	attributes = cmp.Or(attributes, &syscall.SysProcAttr{})
	attributes.Pdeathsig = syscall.SIGKILL
	return attributes
}

// unprivileged returns attributes that run a program as the user nobody, if the test runs as root.
func unprivileged() *syscall.SysProcAttr {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}
