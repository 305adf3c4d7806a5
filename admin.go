package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kith/kith/internal/app"
)

type adminCommand struct {
	Action string        `arg:"" enum:"grant,revoke,suspend,restore" help:"grant or revoke the admin role; suspend or restore the account."`
	Handle string        `arg:"" help:"Handle of the account."`
	Reason string        `placeholder:"TEXT" help:"What the user is told, and the audit log keeps."`
	For    time.Duration `placeholder:"DURATION" help:"With suspend: end the suspension after this long, such as 72h. By default it does not end."`
}

func (c adminCommand) Validate() error {
	if c.For < 0 || c.For > 0 && c.Action != "suspend" {
		return errors.New("--for takes a positive duration, and goes only with suspend")
	}
	return nil
}

func (c adminCommand) Run(ctx context.Context, kith *app.App) (err error) {
	switch c.Action {
	case "suspend":
		err = kith.Suspend(ctx, c.Handle, c.For, c.Reason)
	case "restore":
		err = kith.Restore(ctx, c.Handle, c.Reason)
	default:
		err = kith.SetAdmin(ctx, c.Handle, c.Action == "grant", c.Reason)
	}
	if err == nil {
		fmt.Println(c.Handle, map[string]string{"grant": "is an admin.", "revoke": "is not an admin.", "suspend": "is suspended.", "restore": "is not suspended."}[c.Action])
	}
	return err
}
