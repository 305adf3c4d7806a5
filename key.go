package main

import (
	"context"
	"fmt"
	"time"

	"github.com/kith/kith/internal/app"
)

type keyCommand struct {
	Create createKeyCommand `cmd:"" makesData:"" help:"Create a key, and print it. It cannot be shown again."`
	List   listKeysCommand  `cmd:"" help:"Print each key's name, scopes and time of creation, separated by tabs."`
	Revoke revokeKeyCommand `cmd:"" help:"Revoke a key. It stops working at once on every server."`
}

type createKeyCommand struct {
	Name  string   `arg:"" help:"A name for the key, such as backend."`
	Scope []string `required:"" placeholder:"users,act,events,moderate" help:"What the key may do: manage users, act for a user, read the event log, or moderate."`
}

func (c createKeyCommand) Run(ctx context.Context, kith *app.App) error {
	key, err := kith.CreateKey(ctx, c.Name, c.Scope)
	if err == nil {
		_, err = fmt.Println(key)
	}
	return err
}

type listKeysCommand struct{}

func (listKeysCommand) Run(ctx context.Context, kith *app.App) error {
	keys, err := kith.Keys.List(ctx)
	for _, key := range keys {
		fmt.Printf("%s\t%s\t%s\n", key.Name, key.Scopes, key.CreatedAt.Format(time.RFC3339))
	}
	return err
}

type revokeKeyCommand struct {
	Name string `arg:"" help:"The key's name."`
}

func (c revokeKeyCommand) Run(ctx context.Context, kith *app.App) error {
	if err := kith.RevokeKey(ctx, c.Name); err != nil {
		return err
	}
	fmt.Printf("The key %s is revoked.\n", c.Name)
	return nil
}
