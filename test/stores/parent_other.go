//go:build !linux

package stores

import "syscall"

// dieWithParent does nothing outside Linux. There only Close ends a server.
func dieWithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr { return attributes }

func unprivileged() *syscall.SysProcAttr { return nil }
