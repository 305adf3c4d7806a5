package faults

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

const suspension = `mutation($id: ID!, $on: Boolean!) { setSuspended(userId: $id, suspended: $on, reason: "spam") { id } }`

func TestOneActionByConsoleKeyAndCommandLeavesEntriesThatOutlastEveryone(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		s := d.start(0)
		boss, bossID := s.register("boss")
		_, ann := s.register("ann")
		d.kith("admin", "grant", "boss").exits(0)
		key := strings.TrimSpace(d.kith("key", "create", "tool", "--scope", "moderate,users").exits(0).stdout.String())
		for _, token := range []string{boss, key} {
			s.must(token, suspension, kit.Vars{"id": ann, "on": true})
			d.kith("admin", "restore", "ann").exits(0, "ann is not suspended.")
		}
		d.kith("admin", "suspend", "ann", "--for", "72h", "--reason", "spam again").exits(0, "ann is suspended.")
		d.kith("admin", "grant", "ann", "--for", "1h").exits(usage, "only with suspend")
		kit.Equal(t, "tokens printed", d.kith("token", "ann").exits(1, "is suspended until", "spam again").stdout.String(), "")
		d.kith("export", "ann", "-o", filepath.Join(t.TempDir(), "ann.zip")).exits(0, "Wrote")
		d.kith("import", "users", d.file("handle\ncat\ndan\n"), "--dry-run").exits(0)
		d.kith("import", "users", d.file("handle\ncat\ndan\n")).exits(0)

		d.kith("admin", "revoke", "boss").exits(0)
		for _, user := range []string{ann, bossID} {
			s.must(key, `mutation($id: ID!) { deleteUser(userId: $id) }`, kit.Vars{"id": user})
		}
		d.settle()
		log := func(filter kit.Vars) string {
			return s.must(key, `query($subject: ID, $by: String) { admin { auditLog(subjectId: $subject, by: $by) { nodes { action by } } } }`, filter).
				Get("admin.auditLog.nodes.#.[action,by]").Raw
		}
		kit.Equal(t, "what was done to Ann", log(kit.Vars{"subject": ann}), `[["user.deleted","tool"],["user.exported","command line"],["user.suspended","command line"],`+
			`["user.restored","command line"],["user.suspended","tool"],["user.restored","command line"],["user.suspended","boss"]]`)
		kit.Equal(t, "what the admin did", log(kit.Vars{"by": "@BOSS"}), `[["user.suspended","boss"]]`)
		kit.Equal(t, "imports", strings.Count(log(nil), "import.started"), 1)
		d.kith("check").exits(0, "No differences.")
	})
}

func TestSuspendedUserOfAProviderIsToldWhy(t *testing.T) {
	t.Parallel()
	p, d := startProvider(t, false), embedded(t)
	s, token := d.start(0, p.flags...), p.token("good", "aud", "my-app")
	d.kith("admin", "suspend", s.must(token, `{ viewer { user { handle } } }`, nil).Get("viewer.user.handle").Str, "--reason", "spam").exits(0)
	refusal := s.answer(token, `{ viewer { id } }`, nil).Get("errors.0")
	kit.Equal(t, "the refusal", refusal.Get("[extensions.code,message]").Raw, `["UNAUTHENTICATED","This account is suspended. Reason: spam"]`)
}

func TestStartUpLinesNameTheConsoleAndTheFirstAdmin(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	s := d.start(0)
	status, _ := s.get("/admin/")
	kit.Equal(t, "the console", status, http.StatusOK)
	s.register("ann")
	s.stop()
	contains(t, s.stdout.String(), "/admin/", "kith admin grant HANDLE")

	s = d.start(0, "--console", "off")
	status, _ = s.get("/admin/")
	kit.Equal(t, "the console, turned off", status, http.StatusNotFound)
	s.stop()
	kit.Equal(t, "a later start speaks of admins", strings.Contains(s.stdout.String(), "admin"), false)
}

func TestDemosAdminTokenEndsWithTheDemo(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	s := d.kith("demo", "--listen=127.0.0.1:0").serving()
	_, page := s.get("/admin/")
	token := regexp.MustCompile(`kith_[\w-]+`).FindString(page)
	kit.Equal(t, "the queue", s.must(token, `{ admin { reportQueue { nodes { reportCount } } } }`, nil).Get("admin.reportQueue.nodes.#.reportCount").Raw, "[2,1]")
	s.stop()
	contains(t, s.stdout.String(), "/admin/")
	kit.Equal(t, "under serve", d.start(0).refusalOf(token), "UNAUTHENTICATED")
}
