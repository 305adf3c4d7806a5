package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/feature/eventlog"
	"github.com/kith/kith/internal/model"
)

// BackendOptions are the flags of every command that connect Kith to the operator's own product.
type BackendOptions struct {
	AppSchema     string        `placeholder:"FILE" help:"A GraphQL file with your own types for custom data: UserData, PostData, CommentData, MessageData and CommunityData. They are checked on the way in, and served as the field data."`
	EventLog      time.Duration `placeholder:"DURATION" help:"Log every change, and keep it this long for the events query, such as 168h for a week. Give it to every server and command. By default there is no log."`
	WebhookEvents []string      `placeholder:"TYPE,...|all" help:"Also send these types of events to --webhook-url, such as post.created,user.deleted."`
}

// BackendServeOptions are the flags of a server that runs beside the operator's own product.
type BackendServeOptions struct {
	SignUp          string `enum:"open,closed" default:"open" placeholder:"open|closed" help:"With closed, the register mutation is refused. Keys, imports and your identity provider still make accounts (default: open)."`
	ShowExternalIDs bool   `name:"show-external-ids" help:"Let every viewer see external ids and look things up by them. By default only keys, admins and the owner may."`
	Federation      bool   `help:"Serve as an Apollo Federation 2 subgraph, with User and Post as entities."`
}

// readTypes reads --app-schema, and checks that it can be served.
func (o BackendOptions) readTypes() (custom.Types, error) {
	types, err := custom.ReadTypes(o.AppSchema)
	if err == nil && o.AppSchema != "" {
		_, err = graph.Describe(types, true)
		err = cmp.Or(err, types.CheckAllUsed())
	}
	if err != nil {
		return types, fmt.Errorf("--app-schema: %w", err)
	}
	return types, nil
}

func (o Options) eventConfig() (config eventlog.Config, err error) {
	config.Keep = o.EventLog
	switch {
	case o.EventLog != 0 && o.EventLog < time.Second:
		err = errors.New("--event-log must be a second or more")
	case len(o.WebhookEvents) > 0 && o.WebhookURL == "":
		err = errors.New("--webhook-events needs --webhook-url")
	case slices.Equal(o.WebhookEvents, []string{"all"}):
		config.Posted = model.EventTypes()
	default:
		config.Posted, err = eventlog.ParseTypes("--webhook-events", o.WebhookEvents)
	}
	return config, err
}

// CreateKey makes a key with the named scopes, and returns it.
func (a *App) CreateKey(ctx context.Context, name string, scopeNames []string) (string, error) {
	scopes, err := model.ParseScopes(scopeNames)
	if err != nil {
		return "", err
	}
	return a.Keys.Create(ctx, name, scopes)
}

// RevokeKey revokes a key, with effect on every running server.
func (a *App) RevokeKey(ctx context.Context, name string) error {
	if _, err := a.Keys.Revoke(ctx, model.ByCommand(), name); fault.Is(err, fault.NotFound) {
		return fmt.Errorf("no key is named %q; `kith key list` shows their names", name)
	} else if err != nil {
		return err
	}
	return a.reachServers(ctx)
}
