package faults

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/test/kit"
)

var (
	checkout   = flag.String("checkout", "../..", "the folder to build the binary from")
	recordInto = flag.String("record", "", "keep the recording of a release in this new folder")
)

// `make released` runs this test on the binary of a released commit, and keeps what it records.
func TestReleaseCanBeRecorded(t *testing.T) {
	needServers(t)
	if _, err := exec.LookPath("mariadb-dump"); err != nil {
		t.Fatalf("recording needs MariaDB's client programs: %v", err)
	}
	release := t.TempDir()
	recordRelease(t, release)
	opensWhole(t, embedded(t), release)
	if *recordInto != "" && !t.Failed() {
		must(t, os.Mkdir(*recordInto, 0o750))
		must(t, os.CopyFS(*recordInto, os.DirFS(release)))
	}
}

// recordRelease saves the demo's data with unfinished events, as a data folder and as dumps of two
// shards. It also saves the API's responses after those events have run.
func recordRelease(t *testing.T, release string) {
	d := embedded(t)
	s := d.kith("demo", anyPort).serving()
	d.settle()
	tokens := d.tokens(demo.Handle, "grace", "linus", "noor", "ines")
	exchanges := resumedReads(s, tokens[demo.Handle])
	s.stop()

	// A server in the role api leaves its background work undone. The trigger also keeps the rows
	// of the events that it does finish, as a crash would.
	d.exec("CREATE TRIGGER kept BEFORE DELETE ON events BEGIN SELECT RAISE(IGNORE); END")
	shards := onShards(t, mysqlServer(t), mysqlServer(t))
	s = d.kith("serve", anyPort, "--role", "api", "--redis", shards.redis.URL()).serving()
	exchanges = append(exchanges, unfinishedWrites(s, tokens)...)
	s.stop()
	d.exec("DROP TRIGGER kept")

	keep := func(name string, content []byte, err error) {
		must(t, errors.Join(err, os.WriteFile(filepath.Join(release, name), content, 0o600))) //nolint:gosec // The test names each file.
	}
	folder := filepath.Join(t.TempDir(), "data")
	d.kith("backup", folder).exits(0)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close())
	keep("data.zip", packed.Bytes(), err)

	dsns := shards.dsns()
	d.kith("copy", "--to-mysql", dsns[0].FormatDSN(), "--to-mysql", dsns[1].FormatDSN()).exits(0)
	for n, shard := range dsns {
		host, port, err := net.SplitHostPort(shard.Addr)
		must(t, err)
		dump, err := exec.Command("mariadb-dump", "--no-defaults", "--compact", "--hex-blob", "--default-character-set=utf8mb4",
			"--host", host, "--port", port, "--user", shard.User, shard.DBName).Output()
		keep(fmt.Sprintf("shard%d.sql", n), dump, err)
	}

	s = d.kith("serve", anyPort).serving()
	d.settle()
	for n, e := range exchanges {
		exchanges[n].Data = json.RawMessage(s.must(e.Token, e.Query, e.Variables).Raw)
	}
	s.stop()
	encoded, err := json.MarshalIndent(exchanges, "", "  ")
	keep("exchanges.json", append(encoded, '\n'), err)
	schema, err := os.ReadFile(filepath.Join(*checkout, "schema.graphqls"))
	keep("schema.graphqls", schema, err)
}

// The recorded queries ask for nothing that changes with the date, and for no cursor, because a
// cursor's text is opaque. Pending events run in any order, so each kind of notification is read
// separately.

// resumedReads gets a cursor of each kind, and returns the queries that continue from them.
func resumedReads(s *server, ada string) []exchange {
	const end = "pageInfo { endCursor }"
	chat := s.must(ada, `{ viewer { conversations { nodes { id } } } }`, nil).Get("viewer.conversations.nodes.1.id").String()
	s.must(ada, recallMessage, kit.Vars{"id": s.must(ada, kit.SendMessage, kit.Vars{"in": chat, "text": "oops", "key": "early"}).Get("sendMessage.id").String()})
	at := s.must(ada, `query($chat: ID!) {
		feed(first: 3) {`+end+`}
		conversation(id: $chat) { messages(first: 1) {`+end+`} recalls {`+end+`} }
		viewer { notifications(first: 2) {`+end+`} relationChanges { cursor } user { followers(first: 1) {`+end+`} } }
	}`, kit.Vars{"chat": chat})
	s.must(ada, recallMessage, kit.Vars{"id": s.must(ada, kit.SendMessage, kit.Vars{"in": chat, "text": "oops", "key": "late"}).Get("sendMessage.id").String()})

	resume := func(about, cursor, selection string) exchange {
		return exchange{About: about, Token: ada, Query: "query($at: String!) {" + selection + "}", Variables: kit.Vars{"at": at.Get(cursor).String()}}
	}
	inChat := func(list string) string {
		return fmt.Sprintf(`conversation(id: %q) { %s(after: $at) { nodes { id seq text isRecalled } } }`, chat, list)
	}
	return []exchange{
		resume("a feed's cursor", "feed.pageInfo.endCursor", `feed(after: $at) { nodes { id } }`),
		resume("a cursor of followers", "viewer.user.followers.pageInfo.endCursor", `viewer { user { followers(after: $at) { nodes { handle } } } }`),
		resume("a cursor of notifications", "viewer.notifications.pageInfo.endCursor", `viewer { notifications(after: $at) { nodes { id kind } } }`),
		resume("a cursor of relationChanges", "viewer.relationChanges.cursor", `viewer { relationChanges(since: $at) { reset changes { list userId user { handle } } } }`),
		resume("a cursor of messages", "conversation.messages.pageInfo.endCursor", inChat("messages")),
		resume("a cursor of recalls", "conversation.recalls.pageInfo.endCursor", inChat("recalls")),
	}
}

const recallMessage = `mutation($id: ID!) { recallMessage(id: $id) { id } }`

// unfinishedWrites makes events of many topics. It returns the retries of the writes that have an
// idempotency key, and the queries that show what the events did.
func unfinishedWrites(s *server, tokens map[string]string) (exchanges []exchange) {
	ada := tokens[demo.Handle]
	known := s.must(ada, `{ viewer { user { id } conversations { nodes { id } } } feed(first: 1) { nodes { id } } }`, nil)
	user, chat, post := known.Get("viewer.user.id").Raw, known.Get("viewer.conversations.nodes.0.id").Raw, known.Get("feed.nodes.0.id").Raw
	for _, write := range []struct{ by, field string }{
		{"grace", `createPost(input: {text: "Ask @ada about #bread 🍞", audience: PUBLIC, idempotencyKey: "post"})`},
		{"grace", `addComment(input: {postId: ` + post + `, text: "Me too", idempotencyKey: "comment"})`},
		{demo.Handle, `sendMessage(input: {conversationId: ` + chat + `, text: "See you there", idempotencyKey: "message"})`},
		{demo.Handle, `sendRedPacket(input: {conversationId: ` + chat + `, total: "5", shareCount: 1, idempotencyKey: "packet"})`},
		{demo.Handle, `createGroup(input: {title: "Alone", memberIds: [], idempotencyKey: "group"})`},
		{demo.Handle, `createShortLink(url: "https://example.com/", idempotencyKey: "link")`},
	} {
		retry := exchange{About: "a retry of " + write.field, Token: tokens[write.by], Query: "mutation { made: " + write.field + " { id } }"}
		s.must(retry.Token, retry.Query, nil)
		exchanges = append(exchanges, retry)
	}
	s.must(tokens["grace"], `mutation { likePost(id: `+post+`) { id } }`, nil)
	s.must(tokens["noor"], `mutation { follow(userId: `+user+`) { id } }`, nil)
	s.must(tokens["ines"], `mutation($password: String) { deleteAccount(password: $password) }`, kit.Vars{"password": demo.Password})

	for _, kind := range []string{"MENTIONED", "POST_COMMENTED", "POST_LIKED", "FOLLOWED"} {
		exchanges = append(exchanges, exchange{About: "the newest notification of the kind " + kind, Token: ada,
			Query: `{ viewer { notifications(first: 1, kinds: [` + kind + `]) { nodes { actor { handle } post { id } } } } }`})
	}
	return append(exchanges, exchange{About: "some of each feature", Token: ada, Query: `{
		feed(first: 100) { nodes {
			id text audience createdAt likeCount viewerHasLiked author { handle } original { id } topics { name }
			media { id altText width } comments { nodes { id text } }
		} }
		viewer {
			user { id bio followerCount followers { nodes { handle } } following { nodes { handle } } }
			favorites { nodes { itemId } }
			shortLinks { nodes { id targetUrl } }
			unreadNotificationCount
			wallet { balance }
			conversations { nodes { id title unreadCount messages { nodes { seq text redPacket { total } } } } }
		}
	}`})
}
