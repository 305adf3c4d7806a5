package test

import (
	"strings"
	"testing"

	"github.com/alexedwards/argon2id"
	"golang.org/x/crypto/bcrypt"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

func TestImportedUsersFillOnlyWhatIsUnsetAndTakeOverNoAccount(t *testing.T) {
	const password, logIn = "from the file", `mutation($who: String!, $password: String!) { logIn(identifier: $who, password: $password) { token } }`
	crypt, errCrypt := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	argon, errArgon := argon2id.CreateHash(password, &argon2id.Params{Memory: 8, Iterations: 1, Parallelism: 1, SaltLength: 16, KeyLength: 32})
	if errCrypt != nil || errArgon != nil {
		t.Fatal(errCrypt, errArgon)
	}
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.Must(`mutation { updateProfile(input: {bio: "her own"}) { id } }`, nil)
		w.User("cat").Must(`mutation { updateProfile(input: {handle: "kitten"}) { id } }`, nil)
		importLines(t, w, importer.Follows, "bob dan")
		w.SignIn("dan")
		job := importJob(t, importer.Users, usersHeader,
			"ann,Ann,theirs,,"+string(crypt), "bob,Bob,,+1 (202) 555-0143,"+string(crypt), `cat,,,,"`+argon+`"`, "dan,,,,"+string(crypt),
			"eve,,,+12025550143,", "fay,,,555,", "gus,,,,secret", "hal,,,,"+strings.Replace(string(crypt), "$04$", "$31$", 1),
			`ivy,,,,"`+strings.Replace(argon, "m=8,", "m=4000000,", 1)+`"`)
		partial := skipCounts{importer.AccountInUse: 2, importer.PhoneTaken: 1, importer.FieldLeftOut: 4}
		report, out := runImport(t, w.App(), job)
		kit.Equal(t, "first run", report, importer.Report{Rows: 9, AccountsMade: 6, Added: 2, Present: 1, Partial: partial})
		kit.Equal(t, "a password is printed", strings.Contains(out, "secret"), false)
		report, _ = runImport(t, w.App(), job)
		kit.Equal(t, "second run", report, importer.Report{Rows: 9, Present: 9, Partial: partial})
		kit.Equal(t, "bob's number in another file", importLines(t, w, importer.Users, usersHeader, "joe,,,+1-202-555-0143,").Partial, skipCounts{importer.PhoneTaken: 1})

		for who, code := range map[string]string{"bob": "", "cat": "", "ann": "INVALID_CREDENTIALS", "dan": "INVALID_CREDENTIALS"} {
			kit.Equal(t, who+" logs in", w.Client("").Do(logIn, kit.Vars{"who": who, "password": password}).Code(), code)
		}
		kit.Equal(t, "ann", userNamed(ann, "ann", "{ displayName bio }"), `{"displayName":"Ann","bio":"her own"}`)
		kit.Equal(t, "eve", w.SignIn("eve").Must(`{ viewer { phone } }`, nil).Raw, `{"viewer":{"phone":null}}`)
		w.CheckIsClean()
	})
}

func TestImportedUserHasTheWholeProfile(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		job := withMedia(t, importJob(t, importer.Users,
			`{"username": "ann", "external_id": 9007199254740993, "name": "Ann", "joined_at": "2012-03-04T05:06:07Z", "avatar": "a.png",`+
				` "is_private": true, "badges": ["verified", "pro"], "custom": {"steps": 9007199254740993}}`,
			`{"username": "bob", "external_id": "b", "joined_at": "1999-01-01", "avatar": "absent.png", "custom": [1], "badges": ["`+strings.Repeat("x", 33)+`"]}`))
		partial := skipCounts{importer.FieldLeftOut: 3, importer.NoAvatar: 1}
		report, out := runImport(t, w.App(), job)
		kit.Equal(t, "first run", report, importer.Report{Rows: 2, AccountsMade: 2, Files: 1, Partial: partial})
		mustPrint(t, out, `"username" as handle`, "is before 2005", `"absent.png": the --media folder has no such file`)
		report, _ = runImport(t, w.App(), job)
		kit.Equal(t, "second run", report, importer.Report{Rows: 2, Present: 2, Partial: partial})

		key := w.Key("backend", "users")
		kit.Equal(t, "ann", key.Must(`{ user(externalId: "9007199254740993") { handle displayName createdAt isPrivate badges custom } }`, nil).Get("user").Raw,
			`{"handle":"ann","displayName":"Ann","createdAt":"2012-03-04T05:06:07.000Z","isPrivate":true,"badges":["verified","pro"],"custom":{"steps":9007199254740993}}`)
		bob := w.SignIn("bob")
		kit.Equal(t, "bob", userNamed(bob, "bob", "{ externalId avatarUrl badges custom }"), `{"externalId":"b","avatarUrl":null,"badges":[],"custom":null}`)
		status, _ := w.Download(bob.Must(`{ user(handle: "ann") { avatarUrl } }`, nil).Get("user.avatarUrl").Str)
		kit.Equal(t, "her avatar", status, 200)
		w.CheckIsClean()

		w.SignIn("ann").Leave()
		w.Settle()
		w.CheckIsClean()
	})
}

func TestImportCutsALongBioAndKeepsItsUser(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		kept := strings.Repeat("é", 299) + "👩‍👩‍👧"
		report, out := runImport(t, w.App(), importJob(t, importer.Users, "handle,bio", "ann,"+kept+strings.Repeat("z", 50)))
		kit.Equal(t, "report", report, importer.Report{Rows: 1, AccountsMade: 1, Partial: skipCounts{importer.Cut: 1}})
		mustPrint(t, out, `line 2: text cut: "ann": bio is cut to its limit of 300 characters, and loses "`+strings.Repeat("z", 50)+`"`)
		importLines(t, w, importer.Posts, postsHeader, "1,ann,hers,2020-01-01,")
		ann := w.SignIn("ann")
		kit.Equal(t, "bio", ann.Must(`{ viewer { user { bio } } }`, nil).Get("viewer.user.bio").Str, kept)
		kit.Equal(t, "posts", ann.Feed(20), []string{"hers"})
	})
}

func TestImportedCustomDataMustFitTheAppsTypes(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users := importLines(t, w, importer.Users, `{"handle": "ann", "custom": {"age": "old"}}`, `{"handle": "bob", "custom": {"age": 3}}`)
		kit.Equal(t, "users", users, importer.Report{Rows: 2, AccountsMade: 2, Partial: skipCounts{importer.FieldLeftOut: 1}})
		posts, out := runImport(t, w.App(), importJob(t, importer.Posts,
			`{"id": 1, "author": "ann", "created_at": "2020-01-01", "custom": {"km": 5}, "kind": "run"}`,
			`{"id": 2, "author": "ann", "created_at": "2020-01-02", "custom": {"km": "far"}}`,
			`{"id": 3, "author": "ann", "created_at": "2020-01-03", "text": "hi", "kind": "`+strings.Repeat("k", 33)+`"}`))
		kit.Equal(t, "posts", posts.Skipped, skipCounts{importer.BadValue: 2})
		mustPrint(t, out, "line 2: invalid value: custom.km", "line 3: invalid value: kind")
		bob := w.SignIn("bob")
		kit.Equal(t, "ann", userNamed(bob, "ann", `{ custom posts(kind: "run") { nodes { kind data { km } } } }`),
			`{"custom":null,"posts":{"nodes":[{"kind":"run","data":{"km":5}}]}}`)
		kit.Equal(t, "bob", userNamed(bob, "bob", "{ data { age } }"), `{"data":{"age":3}}`)
	}, kit.AppSchema(t, "type UserData { age: Int } type PostData { km: Int }"))
}
