package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/internal/api/console"
)

const (
	listedCommunities = 20_000
	// The crowd reports the idol, after a few others have been reported, and each of them also reports one other user.
	reportedFirst = 10
	// The audit log gets an entry for each suspension, beside those of the tokens.
	suspensions = 2000
)

// consoleScreens times the very operations that the console sends. The collector is the admin.
func (k *kith) consoleScreens(ctx context.Context, dir string) error {
	if err := k.giveAdminsWork(ctx, dir); err != nil {
		return err
	}
	reported := k.userIDs[len(k.userIDs)-1]
	searching := func(text string, suspended *bool) variables {
		return variables{"search": text, "isSearch": true, "suspended": suspended}
	}
	for _, screen := range []struct {
		what, operation string
		given           variables
		// shows is a text that the answer must hold.
		shows string
	}{
		{"totals of 90 days", "Days", variables{"count": 90}, "signUps"},
		{"health", "Health", nil, "isUp"},
		{"the queue, with one subject reported 5,000 times", "ReportQueue", nil, `"reportCount":5000`},
		{"accounts", "Accounts", variables{"isSearch": false}, "handle"},
		{"accounts, a million matches", "Accounts", searching("user", nil), "handle"},
		{"accounts, 11,111 matches among the oldest", "Accounts", searching("user10", nil), "handle"},
		{"accounts, suspended and searched", "Accounts", searching("user1", new(true)), "handle"},
		{"an account", "AccountDetail", variables{"id": reported}, "balance"},
		{"its 5,000 reports", "AccountReports", variables{"id": reported}, "reason"},
		{"its history", "AccountHistory", variables{"id": k.userIDs[1]}, "user.suspended"},
		{"its posts", "AccountPosts", variables{"id": k.userIDs[0]}, "text"},
		{"communities", "Communities", nil, "memberCount"},
		{"communities, searched for the oldest", "Communities", variables{"search": "club 0"}, "memberCount"},
		{"keys", "Keys", nil, "scopes"},
		{"parked events", "ParkedEvents", nil, "nodes"},
		{"failing webhooks", "FailingWebhooks", nil, "nodes"},
		{"the audit log", "AuditLog", nil, "action"},
		{"the audit log, by who", "AuditLog", variables{"by": "command line"}, "action"},
		{"the audit log, by subject", "AuditLog", variables{"subjectId": k.userIDs[1]}, "action"},
	} {
		documents := console.Documents()
		at := slices.IndexFunc(documents, regexp.MustCompile(`\bquery `+screen.operation+`\b`).MatchString)
		if at < 0 {
			return fmt.Errorf("the console has no query %s", screen.operation)
		}
		request := expectText(k.Request(collector, operation(documents[at], screen.given)), screen.shows, 1)
		if err := timeSerially(ctx, "Console: "+screen.what, 100, func(int) load.Request { return request }); err != nil {
			return err
		}
	}
	return nil
}

// giveAdminsWork leaves the ids of the crowd in userIDs, and after them the idol's.
func (k *kith) giveAdminsWork(ctx context.Context, dir string) error {
	err := network.WriteCSV(dir, "communities", "id,name,owner,access,created_at", func(w io.Writer) {
		for n := range listedCommunities {
			_, _ = fmt.Fprintf(w, "%d,Club %[1]d,%s,OPEN,%d-01-01\n", n, network.Handle(crowd+n), 2020+min(n, 1))
		}
	})
	if err != nil {
		return err
	}
	if err := k.Import(ctx, dir, "communities"); err != nil {
		return err
	}
	for _, command := range [][]string{{"admin", "grant", network.Handle(collector)}, {"key", "create", "backend", "--scope", "events"}} {
		if _, err := k.Command(ctx, command...); err != nil {
			return err
		}
	}
	users := append(between(0, crowd), idol)
	k.userIDs, err = k.collect(ctx, len(users), "viewer.user.id", func(n int) load.Request { return k.Request(users[n], load.Body("{ viewer { user { id } } }", "")) })
	if err != nil {
		return err
	}
	report := func(by, subject int) load.Request {
		return k.Request(by, operation(`mutation($id: ID!) { report(subjectId: $id, reason: "spam") }`, variables{"id": k.userIDs[subject]}))
	}
	for _, plan := range []load.Plan{
		{Requests: reportedFirst, Next: func(n int) load.Request { return report(n, n+1) }},
		{Requests: crowd, Next: func(n int) load.Request { return report(n, crowd) }},
		{Requests: crowd, Next: func(n int) load.Request { return report(n, (n+2)%crowd) }},
		{Requests: suspensions, Next: func(n int) load.Request {
			return k.Request(collector, operation(`mutation($id: ID!) { setSuspended(userId: $id, suspended: true, reason: "spam") { id } }`, variables{"id": k.userIDs[n+1]}))
		}},
	} {
		plan.Connections = connections
		if _, err := plan.Run(ctx); err != nil {
			return err
		}
	}
	return k.Settle(ctx)
}
