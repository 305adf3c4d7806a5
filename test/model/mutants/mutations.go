package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// mutation breaks one rule. pattern is a piece of source that must occur exactly once. The term
// between «guillemets» in it is replaced by the value broken. No two terms may overlap.
type mutation struct{ name, pattern, broken string }

// file is a source file, with the mutations of the rules in it.
type file struct {
	path      string
	mutations []mutation
}

var files = slices.Concat([]file{{"internal/privacy/privacy.go", privacyMutations}},
	streamFiles, keyFiles, externalIDFiles, contentFiles, eventFiles, friendFiles, adminFiles, chatFiles, reactionFiles, notificationFiles, searchFiles)

// mutationsIn returns the mutations whose name or file is wanted.
func mutationsIn(files []file, wanted *regexp.Regexp) (found []mutation) {
	for _, f := range files {
		for _, m := range f.mutations {
			if wanted.MatchString(m.name) || wanted.MatchString(f.path) {
				found = append(found, m)
			}
		}
	}
	return found
}

// InFeed's check of ShutOut has no mutation. That check only saves work, because SeesPost runs
// after it.
var privacyMutations = []mutation{
	{"a deleted post shows", "case «post.Deleted»,", "false"},
	{"the author is like anyone else", "case «post.Author == facts.Viewer»:", "false"},
	{"posts of a blocked user show", "HasAny(«model.Blocking» | model.BlockedBy | model.HiddenBy)", "0"},
	{"posts of a blocker show", "HasAny(model.Blocking | «model.BlockedBy» | model.HiddenBy)", "0"},
	{"hidden posts show", "HasAny(model.Blocking | model.BlockedBy | «model.HiddenBy»)", "0"},
	{"any audience may be reposted", "return «post.Audience == model.AudiencePublic» &&", "true"},
	{"a private account's post goes beyond its followers", "&& «!author.IsPrivate»", "true"},
	{"a repost of a muted user is in the feed", "«!toOriginal.Has(model.Muting)»", "true"},
	{"those followed are recommended", "HasAny(«model.Following»|model.Muting) &&", "0"},
	{"PUBLIC needs a follow", "return «OpenTo(facts.Viewer, author, toAuthor)»", "toAuthor.Has(model.Following)"},
	{"a private account is open to all", "return «!user.IsPrivate» ||", "true"},
	{"the history window is ignored", "case «post.ID < HistoryStart(facts, author)»:", "false"},
	{"the history window binds the author", "&& «author.ID != facts.Viewer»", "true"},
	{"a stranger sees who is online", "viewer || «toUser.Has(model.Friends)»", "true"},
	{"FOLLOWERS needs no follow", "return «toAuthor.Has(model.Following)»", "true"},
	{"FRIENDS needs no friendship", "AudienceFriends:\n\t\treturn «friends»", "true"},
	{"a follower counts as a friend", "friends := toAuthor.Has(«model.Friends»)", "model.Following"},
	{"SELECTED_FRIENDS needs no friendship", "«friends» && post.Lists(facts.Viewer)", "true"},
	{"SELECTED_FRIENDS ignores its list", "friends && «post.Lists(facts.Viewer)»", "true"},
	{"FRIENDS_EXCEPT needs no friendship", "«friends» && !post.Lists(facts.Viewer)", "true"},
	{"FRIENDS_EXCEPT ignores its list", "friends && «!post.Lists(facts.Viewer)»", "true"},
	{"ONLY_ME shows to friends", "default:\n\t\treturn «false»", "friends"},
	{"a suspended author's post shows", "«user.State == model.Active»", "user.State != model.Deleted"},
	{"MUTUAL_FRIENDS narrows nothing", "return «post.Visibility == model.SeenByMutualFriends»", "false"},
	{"the FRIENDS policy stops nobody", "«post.Policy != model.OpenToFriends»", "true"},

	{"the author is not told their audience", "if «post.Author != viewer» &&", "true"},
	{"others are told of an audience list", "«post.Audience.HasList()»", "false"},
	{"a blocker can be found", "return «!toUser.Has(model.BlockedBy)»", "true"},
	{"a blocked user is listed", "toUser.HasAny(«model.Blocking» | model.BlockedBy)", "0"},
	{"a blocker is listed", "toUser.HasAny(model.Blocking | «model.BlockedBy»)", "0"},
	{"a hidden like of a comment causes an event", "bool { return «!Narrowed(viewer, post)» }", "true"},
	{"being hidden from causes an event", "return toUser &^ «model.HiddenBy»", "0"},
	{"a deleted comment shows", "«!comment.Deleted»", "true"},
	{"a comment shows across a block", "«ListsUser(toAuthor)»", "true"},
	{"a notification shows across a block", "«ListsUser(toActor)»", "true"},
	{"a muted user notifies", "«!toActor.Has(model.Muting)»", "true"},
	{"the FOLLOWING feed has friends only", "needed := «model.Following»", "model.Friends"},
	{"the FRIENDS feed has all who are followed", "«scope == model.ScopeFriends»", "false"},
	{"the feed has users who are not followed", "«toAuthor.Has(needed)»", "true"},
	{"the feed has muted users", "&& «!toAuthor.Has(model.Muting)»", "true"},

	{"anyone sees external ids", "return «facts.AllExternalIDs» ||", "true"},
	{"an owner does not see their external ids", "|| «owner == facts.Viewer»", "false"},
}

// switchSource follows the package clause of a file that each mutated package gains.
const switchSource = `

import "os"

func mutated[T any](name string, broken, intact T) T {
	if os.Getenv("` + mutationEnv + `") == name {
		return broken
	}
	return intact
}
`

// withSwitches wraps every term in a call that returns the broken value when its mutation is
// selected.
func (f file) withSwitches(source string) (string, error) {
	type edit struct {
		start, end int
		text       string
	}
	var edits []edit
	for _, m := range f.mutations {
		before, rest, _ := strings.Cut(m.pattern, "«")
		term, after, _ := strings.Cut(rest, "»")
		whole := before + term + after
		if found := strings.Count(source, whole); found != 1 {
			return "", fmt.Errorf("%q no longer applies: %s has %q %d times", m.name, f.path, whole, found)
		}
		start := strings.Index(source, whole) + len(before)
		edits = append(edits, edit{start, start + len(term), fmt.Sprintf("mutated(%q, %s, %s)", m.name, m.broken, term)})
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.start, a.start) })
	for _, e := range edits {
		source = source[:e.start] + e.text + source[e.end:]
	}
	return source, nil
}

var streamFiles = []file{
	{"internal/view/comment.go", []mutation{
		{"deleting a hidden comment causes an event", "case err != nil || «seen == nil»:", "seen == nil && !row.Deleted"},
	}},
}
