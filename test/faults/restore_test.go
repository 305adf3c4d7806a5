package faults

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/test/kit"
)

// backUp takes a backup, and returns a function that restores it without telling Kith.
func (d *deployment) backUp() (restore func() *deployment) {
	if d.redis == nil {
		folder := filepath.Join(d.t.TempDir(), "backup")
		d.kith("backup", folder).exits(0)
		return func() *deployment { return embeddedIn(d.t, folder) }
	}
	forEachTable := func(statement string) {
		for _, table := range ent.Tables {
			d.exec(fmt.Sprintf(statement, table.Name))
		}
	}
	forEachTable("CREATE TABLE saved_%s AS SELECT * FROM %[1]s")
	return func() *deployment {
		forEachTable("DELETE FROM %s")
		forEachTable("INSERT INTO %s SELECT * FROM saved_%[1]s")
		must(d.t, d.redis.Flush())
		return d
	}
}

func TestCursorsNoticeThatABackupWasRestored(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		s := d.start(0)
		ann, annID := s.register("ann")
		chat := s.must(ann, kit.CreateGroup, kit.Vars{"ids": []string{}}).Get("createGroup.id").String()
		// Each step is one more follower, notification, message and recall.
		var lastMessage string
		steps := func(prefix string, count int) (names []string) {
			for n := range count {
				name := fmt.Sprint(prefix, n)
				fan, _ := s.register(name)
				s.must(fan, `mutation($id: ID!) { follow(userId: $id) { id } }`, kit.Vars{"id": annID})
				lastMessage = s.must(ann, kit.SendMessage, kit.Vars{"in": chat, "text": name, "key": name}).Get("sendMessage.id").String()
				s.must(ann, recallMessage, kit.Vars{"id": lastMessage})
				d.settle()
				names = append(names, name)
			}
			return names
		}
		cursors := func() kit.Vars {
			at := s.must(ann, `query($chat: ID!) {
				viewer { relationChanges { cursor } notifications(first: 1) { pageInfo { endCursor } } }
				conversation(id: $chat) { messages { pageInfo { endCursor } } recalls { pageInfo { endCursor } } }
			}`, kit.Vars{"chat": chat})
			return kit.Vars{
				"chat": chat, "id": lastMessage, "relations": at.Get("viewer.relationChanges.cursor").Str, "notifications": at.Get("viewer.notifications.pageInfo.endCursor").Str,
				"messages": at.Get("conversation.messages.pageInfo.endCursor").Str, "recalls": at.Get("conversation.recalls.pageInfo.endCursor").Str,
			}
		}

		kept := steps("kept", 2)
		beforeBackup := cursors()
		restore := d.backUp()
		steps("lost", 5)
		afterBackup := cursors()
		s.stop()
		d = restore()
		s = d.start(0)
		fresh := steps("new", 7)

		for name, at := range map[string]kit.Vars{"from before the backup": beforeBackup, "from after it": afterBackup} {
			got := s.must(ann, `query($chat: ID!, $id: ID, $relations: String, $messages: String, $recalls: String) {
				viewer { relationChanges(since: $relations) { reset changes { user { handle } } } }
				conversation(id: $chat) {
					byCursor: messages(after: $messages) { nodes { idempotencyKey } }
					byID: messages(afterId: $id) { nodes { idempotencyKey } }
					recalls(after: $recalls) { nodes { idempotencyKey } }
				}
			}`, at)
			for _, list := range []string{"byCursor", "byID", "recalls"} {
				kit.Equal(t, list+" "+name, kit.Strings(got.Get("conversation."+list+".nodes.#.idempotencyKey")), fresh)
			}
			wasLost, followers := at["id"] == afterBackup["id"], slices.Clone(fresh)
			if wasLost {
				followers = slices.Concat(kept, fresh)
				slices.Reverse(followers)
			}
			kit.Equal(t, "reset "+name, got.Get("viewer.relationChanges.reset").Bool(), wasLost)
			kit.Equal(t, "followers "+name, kit.Strings(got.Get("viewer.relationChanges.changes.#.user.handle")), followers)

			told := s.subscribe(ann, fmt.Sprintf(`subscription { notificationAdded(after: %q) { node { actor { handle } } } }`, at["notifications"]))
			told.await(fresh[len(fresh)-1])
			kit.Equal(t, "notifications "+name, slice.Map(told.received(), func(event gjson.Result) string {
				return event.Get("data.notificationAdded.node.actor.handle").Str
			}), fresh)
		}
		earlier := s.must(ann, `query($chat: ID!, $messages: String) { conversation(id: $chat) { messages(before: $messages) { nodes { idempotencyKey } } } }`, afterBackup)
		kit.Equal(t, "what is before a lost message", kit.Strings(earlier.Get("conversation.messages.nodes.#.idempotencyKey")), kept)
	})
}
