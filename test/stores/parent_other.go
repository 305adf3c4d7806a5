//go:build !linux

package stores

import "syscall"

// dieWithParent asks for nothing: here only Close ends a server.
func dieWithParent() *syscall.SysProcAttr { return nil }
