package usage

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// importKind is the help for one kind of file.
type importKind struct {
	columns  string
	examples []string
}

func importKinds() map[string]importKind {
	return map[string]importKind{
		"users": {
			"Columns: handle; and optionally external_id, display_name, bio, phone, password_hash, created_at, avatar, badges, custom, " +
				"private, suspended and deleted. A password_hash is bcrypt or argon2id; plain passwords are not imported. " +
				"Import users first: an account's join date is set when it is made.",
			[]string{"kith import users users.csv --dry-run", "kith import users users.csv --map id=external_id --map status=suspended --media ./avatars"},
		},
		"follows": {
			"Columns: follower and followee; and optionally status, pending and deleted. Accounts that are missing are made.",
			[]string{"kith import follows friendships.txt.gz --mutual", "kith import follows follows.csv --by external-id"},
		},
		"blocks": {"Columns: blocker and blocked; and optionally deleted. A block ends the follows between the two.", []string{"kith import blocks blocks.csv"}},
		"mutes":  {"Columns: muter and muted; and optionally deleted.", []string{"kith import mutes mutes.csv"}},
		"communities": {
			"Columns: id, name, owner and access (OPEN, CLOSED or SECRET); and optionally description, posting, created_at, custom, private and deleted.",
			[]string{"kith import communities groups.csv --by external-id"},
		},
		"memberships": {
			"Columns: community_id and user; and optionally role, status, joined_at, pending, invited, banned and deleted. " +
				"A role or status is owner, moderator, member, pending, invited, banned or left. Import the communities first.",
			[]string{"kith import memberships members.csv --by external-id"},
		},
		"posts": {
			"Columns: id, author, created_at, and one or more of text, media and custom; and optionally kind, audience, community_id, private and deleted. " +
				"Import the communities first.",
			[]string{"kith import posts posts.jsonl --media ./uploads --skipped skipped.txt", "kith import posts posts.csv --map is_draft=private"},
		},
		"likes": {"Columns: user and post_id; and optionally deleted.", []string{"kith import likes likes.csv --by external-id"}},
		"comments": {
			"Columns: id, post_id, author, created_at, and one or more of text, media and custom; and optionally reply_to and deleted.",
			[]string{"kith import comments comments.csv --map hidden=deleted"},
		},
	}
}

// focusOnImport arranges the help of `kith import` so that its own flags come first. If the command line names
// a kind, the help gets that kind's columns, and only its flags. It returns the examples.
func focusOnImport(parsed *kong.Context) []string {
	for _, flag := range parsed.Model.Flags {
		if flag.Group == nil && flag != parsed.Model.HelpFlag {
			flag.Group = &kong.Group{Key: "storage", Title: "Storage and logs"}
		}
	}
	command, name := parsed.Selected(), ""
	for _, step := range parsed.Path {
		if step.Positional == command.Positional[0] {
			name = parsed.Value(step).String()
		}
	}
	kind, known := importKinds()[name]
	if !known {
		command.Detail = "`kith import KIND --help` lists the columns and flags of one kind of file."
		return []string{"kith import users users.csv --dry-run", "kith import follows friendships.txt.gz --mutual", "kith import posts posts.jsonl --media ./uploads"}
	}
	command.Help, command.Detail = "Load "+name+" from a file. Safe to run again.", kind.columns
	for _, flag := range command.Flags {
		flag.Hidden = flag.Tag.Has("kinds") && !slices.Contains(strings.Split(flag.Tag.Get("kinds"), ","), name)
	}
	return kind.examples
}
