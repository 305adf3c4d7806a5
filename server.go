// Command kith is a social backend with a GraphQL API. This file holds the
// commands and their wiring, and nothing else.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/app/usage"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/check"
	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/internal/store/outbox"
)

// commandLine lists the commands. Only those tagged makesData may create a new store.
type commandLine struct {
	app.Options
	Version kong.VersionFlag `env:"-" help:"Print the version."`

	Serve   serveCommand   `cmd:"" makesData:"" default:"withargs" help:"Serve the API, the playground and the admin console. This is the default command."`
	Demo    demoCommand    `cmd:"" makesData:"" help:"Serve a small network of sample users and posts, with the playground and the console already signed in."`
	Import  importCommand  `cmd:"" makesData:"" help:"Load users, follows, blocks, mutes, posts, likes or comments from a file. Safe to run again."`
	Token   tokenCommand   `cmd:"" help:"Create an access token for each account named. Prints one line for each: the handle, a tab and the token."`
	Key     keyCommand     `cmd:"" help:"Create, list or revoke the keys with which your own backend calls the API."`
	Admin   adminCommand   `cmd:"" help:"Grant or revoke the admin role, or suspend or restore an account."`
	Export  exportCommand  `cmd:"" help:"Export one user's data as a zip file, the same one that they can download from Viewer.archiveUrl."`
	Check   checkCommand   `cmd:"" help:"Finish pending background work, then verify counts, copies and caches. Exits with 1 if it finds a difference."`
	Reindex reindexCommand `cmd:"" help:"Bring the search indexes of posts, names and topics up to date with the data. Servers can keep running. Safe to run again."`
	Outbox  outboxCommand  `cmd:"" help:"List background events that are failing, or retry those that were parked after too many failures."`
	Copy    copyCommand    `cmd:"" help:"Copy all data into empty MySQL shards, and verify the copy. Stop the servers first. Safe to run again."`
	Backup  backupCommand  `cmd:"" help:"Back up the embedded database and its media files to a new data folder. The backup is consistent, and the server can keep running."`

	WebhookSecret secretCommand `cmd:"" help:"Print the secret that signs Kith's webhook requests."`
}

func main() {
	var line commandLine
	parser := kong.Must(&line, kong.Name("kith"), kong.DefaultEnvars("KITH"), kong.ShortUsageOnError(),
		kong.Help(usage.PrintHelp), kong.Vars{"version": usage.Version()},
		kong.Description("A social backend with a GraphQL API. Try it with: kith demo"))
	parsed, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(usage.Explain(err, os.Args[1:]))
	parser.FatalIfErrorf(run(parsed, &line))
}

func run(parsed *kong.Context, line *commandLine) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	options := line.Options
	options.Log = options.NewLog(os.Stderr)
	if unknown := usage.UnknownVariables(parsed.Model, os.Environ()); len(unknown) > 0 {
		options.Log.Warn("ignoring variables that match no flag; `kith COMMAND --help` names each flag's variable", "variables", unknown)
	}
	if parsed.Command() == "copy" {
		options.StoreTimeout = app.CopyTimeout
	}
	options.MustExist = !parsed.Selected().Tag.Has("makesData")
	app.TuneProcess(options)
	open := app.Open
	// KITH_DRY_RUN sets the flag whatever the command is.
	if parsed.Selected().Name == "import" && line.Import.DryRun {
		open = app.OpenForDryRun
	}
	kith, err := open(ctx, options)
	if err != nil {
		return err
	}
	parsed.BindTo(ctx, (*context.Context)(nil))
	return errors.Join(parsed.Run(kith), kith.Close())
}

type serveCommand struct{ app.ServeOptions }

func (c serveCommand) Run(ctx context.Context, kith *app.App) error {
	demo.Warn(ctx, kith.Accounts, os.Stderr)
	if inUse, err := kith.Accounts.Any(ctx); err != nil || inUse {
		return serve(ctx, kith, c.ServeOptions, "point your app at the GraphQL address. To try it as a user, run `kith token HANDLE` with the same storage flags.")
	}
	first := "open the playground and run its register tab"
	if c.SignUp == "closed" {
		first = "send your users with a key and `upsertUsers`"
	}
	next := first + ", or load a community with `kith import`.\n" +
		"To make the first admin, create their account and run `kith admin grant HANDLE` with the same storage flags."
	return serve(ctx, kith, c.ServeOptions, next)
}

type demoCommand struct{ app.ServeOptions }

func (c demoCommand) Run(ctx context.Context, kith *app.App) (err error) {
	if c.PlaygroundToken, err = kith.SeedDemo(ctx); err != nil {
		return err
	}
	next := fmt.Sprintf("open the playground, where you are signed in as %s, and run the first tab.\nEvery demo account has the password %s.", demo.Handle, demo.Password)
	return kith.AsDemoAdmin(ctx, func(token string) error {
		c.ConsoleToken = token
		if token != "" && c.Console != "off" {
			next += "\nThe console is signed in too, as an admin with reports to resolve."
		}
		return serve(ctx, kith, c.ServeOptions, next)
	})
}

func serve(ctx context.Context, kith *app.App, options app.ServeOptions, nextStep string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen, such as 127.0.0.1:9000", err)
	}
	return kith.Serve(ctx, listener, options, func() {
		// Scripts read these lines. So the storage comes last, and its full stop keeps a database named graphql from
		// ending a line as the API's address does.
		storage := "Storage: " + kith.DescribeStorage() + "."
		if options.Role == outbox.Worker {
			fmt.Printf("Kith is working.\n  Readiness   http://%s/readyz\n%s\n", listener.Addr(), storage)
			return
		}
		if options.Console != "off" {
			nextStep += fmt.Sprintf("\nThe admin console is at http://%s/admin/", listener.Addr())
		}
		fmt.Printf("Kith is serving.\n  Playground  http://%[1]s/\n  GraphQL     http://%[1]s/graphql\nNext: %s\n%s\n", listener.Addr(), nextStep, storage)
	})
}

type tokenCommand struct {
	Handles []string `arg:"" optional:"" name:"handle" help:"Handles of the accounts."`
	All     bool     `help:"Create a token for every account."`
}

func (c tokenCommand) Validate() error {
	if c.All == (len(c.Handles) > 0) {
		return errors.New("give handles or --all, and not both")
	}
	return nil
}

func (c tokenCommand) Run(ctx context.Context, kith *app.App) error {
	out := bufio.NewWriter(os.Stdout)
	return cmp.Or(kith.PrintTokens(ctx, out, c.Handles), out.Flush())
}

type exportCommand struct {
	Handle string `arg:"" help:"Handle of the account."`
	Output string `short:"o" placeholder:"FILE" help:"The zip file to create. By default the zip goes to standard output, or to HANDLE.zip if standard output is a terminal."`
}

func (c exportCommand) Run(ctx context.Context, kith *app.App) error {
	if c.Output == "" && !term.IsTerminal(int(os.Stdout.Fd())) {
		return kith.Export(ctx, os.Stdout, c.Handle)
	}
	file, err := os.OpenFile(cmp.Or(c.Output, filepath.Base(c.Handle)+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(kith.Export(ctx, file, c.Handle), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	fmt.Println("Wrote", file.Name())
	return nil
}

type secretCommand struct{}

func (secretCommand) Run(kith *app.App) error {
	_, err := fmt.Println(kith.WebhookSecret())
	return err
}

type checkCommand struct {
	Repair bool `help:"Fix the differences that can be recomputed from the source data."`
}

func (c checkCommand) Run(ctx context.Context, kith *app.App) error {
	differences, err := kith.Check(ctx, check.Options{Repair: c.Repair, Out: os.Stdout})
	if err == nil && differences > 0 {
		return fmt.Errorf("differences found: %d", differences)
	}
	return err
}

type reindexCommand struct{}

func (reindexCommand) Run(ctx context.Context, kith *app.App) error {
	return kith.Reindex(ctx, os.Stdout)
}

type outboxCommand struct {
	Action string `arg:"" enum:"list,replay" help:"list shows the failing events; replay retries the parked ones."`
}

func (c outboxCommand) Run(ctx context.Context, kith *app.App) error {
	if c.Action == "replay" {
		replayed, err := kith.Jobs.ReplayEvents(ctx, model.ByCommand(), nil)
		fmt.Println("Parked events put back in line:", replayed)
		return err
	}
	failures, err := kith.Outbox.Failures(ctx)
	for _, f := range failures {
		fmt.Printf("event=%d topic=%q attempts=%d parked=%t cause=%q\n", f.Event, f.Topic, f.Attempts, f.Parked, f.Cause)
	}
	fmt.Println("Failing events:", len(failures))
	return err
}

type copyCommand struct {
	To   []string `name:"to-mysql" required:"" placeholder:"DSN" help:"An empty MySQL database or Vitess keyspace to copy into. Repeat the flag for each shard, in order."`
	ToS3 string   `name:"to-s3" env:"KITH_TO_S_3,KITH_TO_S3" placeholder:"URL" help:"Also copy the media files to this S3 bucket. The URL has the same form as for --s3."`
}

func (c copyCommand) Run(ctx context.Context, kith *app.App) error {
	return kith.Copy(ctx, c.To, c.ToS3, os.Stdout, os.Stderr)
}

type backupCommand struct {
	Folder string `arg:"" help:"The folder to create for the backup."`
}

func (c backupCommand) Run(ctx context.Context, kith *app.App) error {
	if err := kith.Backup(ctx, c.Folder); err != nil {
		return err
	}
	fmt.Printf("Wrote %s. To restore it, put it in the place of the data folder, or give it as --data.\n", c.Folder)
	return nil
}
