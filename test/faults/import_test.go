package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

func TestImportTakesItsFlagsAndFailsIfItCanUseNoRow(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		media := t.TempDir()
		must(t, os.WriteFile(filepath.Join(media, "a.png"), kit.Picture(4, 3), 0o600))
		users := d.file("id,username,status\n1,ann,active\n2,bob,banned\n")
		d.kith("import", "users", users).exits(1, `"status"`, "--map status=ignore")
		d.kith("import", "users", users, "--map", "id=external_id", "--map", "status=suspended").exits(0, "2  accounts made")
		d.kith("import", "mutes", d.file("1 2\n"), "--by", "external-id").exits(0, "1  mutes added")

		posts := d.file("id,user_id,created_at,photo\n1,1,2020-01-01,a.png\n")
		d.kith("import", "posts", posts, "--media", filepath.Join(media, "typo")).exits(1, "--media takes the folder")
		for _, dry := range []string{"--dry-run", "--dry-run=false"} {
			d.kith("import", "posts", posts, "--media", media, dry).exits(1, "unknown user", "no row of the file can be used")
		}
		d.kith("import", "posts", posts, "--media", media, "--by", "external-id", "--dry-run").exits(0, "1  posts added", "nothing was written")
		kit.Equal(t, "posts and uploads after a dry run", d.count("posts")+d.count("uploads"), 0)
		d.kith("import", "posts", posts, "--media", media, "--by", "external-id").exits(0, "1  posts added", "1  files stored")
		d.kith("check").exits(0, "No differences.")
	})
}

func TestADryRunMakesNoStore(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		run := d.kith("import", "follows", d.file("ann bob\n"), "--dry-run").exits(0, "2  accounts made", "1  follows added", "starts from an empty store")
		made, err := os.ReadDir(run.cmd.Dir)
		must(t, err)
		kit.Equal(t, "files made", len(made), 0)
		d.kith("check").exits(1, "it holds no data")
	})
}

func TestEachKindsHelpStartsWithItsOwnFlags(t *testing.T) {
	t.Parallel()
	for kind, flags := range map[string]struct{ own, foreign string }{
		"users": {"--link-existing", "--mutual"}, "follows": {"--mutual", "--media="}, "blocks": {"--[no-]header", "--mutual"},
		"mutes": {"--[no-]header", "--date-order"}, "posts": {"--media=", "--mutual"}, "likes": {"--map=", "--media="}, "comments": {"--media=", "--link-existing"},
	} {
		help := launch(t, nil, "import", kind, "--help").exits(0, "Columns: ", "Examples:\n  kith import "+kind).stdout.String()
		top, _, _ := strings.Cut(help, "--data=")
		contains(t, top, flags.own, "--dry-run")
		kit.Equal(t, kind+" lists "+flags.foreign, strings.Contains(help, flags.foreign), false)
	}
}

const firstRelease = "1aaba85"

// The first release kept only hashes of a token's subject and of a post's id, and ignored the columns that
// make a row private.
func importCompletesWhatTheFirstReleaseStored(t *testing.T, released string) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		identities := startProvider(t, false)
		old := func(args ...string) *process { return launchBinary(t, released, nil, slices.Concat(args, d.flags)...) }
		posts := d.file("id,author,text,created_at,is_private\nopen,bob,open,2020-01-01,false\nown,bob,own,2020-01-02,true\n")
		comments := d.file("id,post_id,author,text,created_at,parent_id\n1,open,bob,top,2020-01-03,\n2,open,bob,reply,2020-01-04,1\n")
		old("import", "follows", d.file("bob cat\n")).exits(0)
		old("import", "posts", posts).exits(0)
		old("import", "comments", comments).exits(0)
		oldServer, token := old(append([]string{"serve", anyPort}, identities.flags...)...).serving(), identities.tokenOf("42", "good", "aud", "my-app")
		ann := oldServer.must(token, `{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str
		oldServer.stop()

		users, follows := d.file("handle,external_id\nann,42\nbob,43\n"), d.file("43 42\n")
		d.kith("import", "users", users).exits(1, "--jwks-url, --jwt-issuer and --jwt-audience")
		d.kith("import", "follows", follows, "--by", "external-id").exits(1, "--jwks-url")
		d.kith(append([]string{"import", "users", users}, identities.flags...)...).exits(0, "0  accounts made", "2  existing accounts filled in")
		d.kith("import", "follows", follows, "--by", "external-id").exits(0, "1  follows added")
		d.kith("import", "posts", posts).exits(0, "0  posts added", "2  existing posts filled in", "1  existing posts given a narrower audience")
		d.kith("import", "comments", comments).exits(0, "1  existing comments filled in")

		s := d.start(0, append(identities.flags, "--show-external-ids")...)
		kit.Equal(t, "what ann sees", s.must(token, `{ viewer { user { id handle followerCount } }
			user(handle: "bob") { posts { nodes { externalId comments { nodes { replyTo { text } } } } } } }`, nil).Get("[viewer.user,user.posts.nodes]").Raw,
			fmt.Sprintf(`[{"id":%q,"handle":"ann","followerCount":1},[{"externalId":"open","comments":{"nodes":[{"replyTo":null},{"replyTo":{"text":"top"}}]}}]]`, ann))
		d.kith("check").exits(0, "No differences.")
	})
}
