package test

import (
	"slices"
	"testing"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

const communitiesHeader = "id,name,owner,access"

func importedCommunity(owner *kit.User, externalID string) string {
	return owner.Must(`query($id: String) { community(externalId: $id) { id } }`, kit.Vars{"id": externalID}).Get("community.id").Str
}

func TestImportedCommunityHasItsMembersAndPosts(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users := map[string]*kit.User{}
		for _, handle := range []string{"ann", "bob", "cat", "dan", "eve", "fay", "gus"} {
			users[handle] = w.User(handle)
		}
		ann, dan := users["ann"], users["dan"]
		jobs := []importer.Job{
			importJob(t, importer.Communities, "Group ID;Title;Creator;Privacy;About;Created At;Posting",
				"7;Climbers;ann;Closed;On Thursdays;2020-01-01;moderators", "8;Readers;nobody;open;;;", "9;Odd;ann;friends;;;", "10; ;ann;open;;;"),
			importJob(t, importer.Memberships, "group_id,user,role,status,joined_at",
				"7,ann,owner,active,2020-01-01", "7,cat,member,,2020-03-01", "7,bob,owner,,2020-02-01", "7,dan,admin,pending,", "7,eve,,invited,",
				"7,fay,member,,2020-03-01", "7,fay,member,banned,1999-01-01", "7,gus,member,left,", "8,cat,,,", "7,gus,guest,,", "7,ann,,banned,"),
			withMedia(t, importJob(t, importer.Posts, postsHeader+",community_id,media,private",
				"1,cat,among members,2020-04-01,,7,a.png,", "2,cat,on a profile,2020-04-02,,,,", "3,cat,a draft,2020-04-03,,7,,yes",
				"4,cat,lost,2020-04-04,,8,,", "5,cat,nowhere,2020-04-05,COMMUNITY,,,")),
			importJob(t, importer.Likes, likesHeader, "bob,1"),
		}
		kit.Equal(t, "communities", rehearse(t, w, jobs[0]), importer.Report{Rows: 4, Added: 1, Skipped: skipCounts{importer.UnknownUser: 1, importer.Unreadable: 2}})
		kit.Equal(t, "memberships", rehearse(t, w, jobs[1]), importer.Report{
			Rows: 11, Added: 5, Present: 1, Restricted: 1, Partial: skipCounts{importer.SecondOwner: 1},
			Skipped: skipCounts{importer.Deleted: 1, importer.UnknownCommunity: 1, importer.Unreadable: 1, importer.BannedOwner: 1},
		})
		kit.Equal(t, "posts", rehearse(t, w, jobs[2]), importer.Report{
			Rows: 5, Added: 3, Defaulted: 1, Private: 1, Files: 1, Skipped: skipCounts{importer.UnknownCommunity: 1, importer.BadValue: 1},
		})
		rehearse(t, w, jobs[3])
		for _, job := range jobs {
			again := rehearse(t, w, job)
			kit.Equal(t, "what a second run of "+string(job.Kind)+" changes", again.Added+again.Restricted+again.Completed+again.Files, 0)
		}

		club := importedCommunity(ann, "7")
		kit.Equal(t, "the community", readCommunity(ann, club, `{ name description access posting createdAt memberCount
			members { edges { role joinedAt node { handle } } } joinRequests { nodes { handle } } invitedUsers { nodes { handle } } bannedUsers { nodes { handle } }
			posts { nodes { text audience likeCount author { handle } media { width } } } }`).Raw,
			`{"name":"Climbers","description":"On Thursdays","access":"CLOSED","posting":"MODERATORS","createdAt":"2020-01-01T00:00:00.000Z","memberCount":3,`+
				`"members":{"edges":[{"role":"MEMBER","joinedAt":"2020-03-01T00:00:00.000Z","node":{"handle":"cat"}},`+
				`{"role":"MODERATOR","joinedAt":"2020-02-01T00:00:00.000Z","node":{"handle":"bob"}},{"role":"OWNER","joinedAt":"2020-01-01T00:00:00.000Z","node":{"handle":"ann"}}]},`+
				`"joinRequests":{"nodes":[{"handle":"dan"}]},"invitedUsers":{"nodes":[{"handle":"eve"}]},"bannedUsers":{"nodes":[{"handle":"fay"}]},`+
				`"posts":{"nodes":[{"text":"among members","audience":"COMMUNITY","likeCount":1,"author":{"handle":"cat"},"media":[{"width":4}]}]}}`)
		kit.Equal(t, "what an outsider reads", slices.Concat(dan.List(club, "posts", "text", 20), dan.List(users["cat"].ID, "posts", "text", 20)), []string{"on a profile"})
		kit.Equal(t, "notifications", slices.Concat(ann.Notifications(), users["eve"].Notifications()), nil)
		w.CheckIsClean()
	})
}

func TestImportOfCommunitiesNarrowsAndNeverWidens(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		mustRefuse(t, w, importJob(t, importer.Communities, "id,name,owner", "1,Club,ann"), "access")
		mustRefuse(t, w, importJob(t, importer.Communities, communitiesHeader+",archived", "1,Club,ann,OPEN,1"), "archived")
		accessOf := func(externalIDs ...string) (all []string) {
			for _, externalID := range externalIDs {
				all = append(all, readCommunity(ann, importedCommunity(ann, externalID), "{ access }").Get("access").Str)
			}
			return all
		}
		importLines(t, w, importer.Communities, "id,name,owner,is_private", "1,Club,ann,no", "2,Club,ann,yes", "3,Club,ann,", "4,Club,ann,0", "4,Club,ann,1", "5,Club,ann,0")
		kit.Equal(t, "by a flag", accessOf("1", "2", "3", "4", "5"), []string{"OPEN", "SECRET", "", "SECRET", "OPEN"})
		importLines(t, w, importer.Posts, postsHeader, "1,ann,public by mistake,2020-01-01,")

		later := importJob(t, importer.Communities, communitiesHeader+",deleted", "1,Club,ann,CLOSED,", "2,Club,ann,OPEN,", "5,Club,ann,OPEN,yes", "6,Club,ann,OPEN,yes")
		kit.Equal(t, "a later file", rehearse(t, w, later), importer.Report{Rows: 4, Restricted: 2, Present: 1, Skipped: skipCounts{importer.Deleted: 1}})
		kit.Equal(t, "after it", accessOf("1", "2", "5", "6"), []string{"CLOSED", "SECRET", "SECRET", ""})
		importLines(t, w, importer.Posts, postsHeader+",community", "1,ann,public by mistake,2020-01-01,,1", "2,ann,inside,2020-01-02,,1")
		kit.Equal(t, "a post that belongs in a community", bob.List(ann.ID, "posts", "text", 20), nil)
		report := importLines(t, w, importer.Posts, postsHeader+",private", "2,ann,inside,2020-01-02,PUBLIC,", "2,ann,inside,2020-01-02,,1", "3,ann,new,2020-01-03,,")
		kit.Equal(t, "rows that would move a post out", report.Partial, skipCounts{importer.StaysInCommunity: 1})
		kit.Equal(t, "the profile", bob.List(ann.ID, "posts", "text", 20), []string{"new"})

		club := importedCommunity(ann, "1")
		ann.Manage("removeFromCommunity", club, bob, "ban: true")
		importLines(t, w, importer.Memberships, "community,user,role", "1,bob,moderator")
		kit.Equal(t, "the banned", ann.List(club, "bannedUsers", "handle", 20), []string{"bob"})
		ann.With("deleteCommunity", club, "")
		kit.Equal(t, "what a run adds after a deletion", rehearse(t, w, later).Added, 0)
		w.CheckIsClean()
	})
}

func TestImportLetsInNobodyWhomTheFileKeepsOut(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, out := w.User("ann"), w.User("out")
		importLines(t, w, importer.Users, "handle", "bob", "cat", "dan", "eve", "fay", "gus", "hal")
		importLines(t, w, importer.Communities, communitiesHeader+",deleted", "1,Club,ann,OPEN,", "2,Gone,ann,OPEN,", "2,Gone,ann,OPEN,yes")
		kit.Equal(t, "a community that is listed both ways", importedCommunity(ann, "2"), "")
		report := rehearse(t, w, importJob(t, importer.Communities, communitiesHeader, "1,Club,nobody,CLOSED", "3,New,ann,OPEN"))
		kit.Equal(t, "a row without its owner", report, importer.Report{Rows: 2, Added: 1, Skipped: skipCounts{importer.UnknownUser: 1}})

		rehearse(t, w, importJob(t, importer.Memberships, "club_id,user,joined_at,is_member,is_invited,kicked_at",
			"1,bob,2020-01-01,1,,", "1,BOB,2020-01-01,0,,", "1,cat,2019-01-01,0,,", "1,cat,2020-01-01,1,,", "1,dan,2020-01-01,1,,", "1,dan,,0,,",
			"1,eve,,1,yes,", "1,fay,,1,,2021-01-01", "1,gus,2021-01-01,0,,", "1,gus,2020-01-01,1,,", "1,hal,,0,,"))
		club := importedCommunity(ann, "1")
		kit.Equal(t, "members", ann.List(club, "members", "handle", 20), []string{"ann", "cat"})
		kit.Equal(t, "the invited", ann.List(club, "invitedUsers", "handle", 20), []string{"eve"})

		importLines(t, w, importer.Posts, postsHeader+",Group ID", "1,ann,inside,2020-01-02,,1")
		kit.Equal(t, "what a member reads", ann.List(club, "posts", "text", 20), []string{"inside"})
		kit.Equal(t, "what an outsider reads", slices.Concat(out.List(club, "posts", "text", 20), out.List(ann.ID, "posts", "text", 20)), nil)
		w.CheckIsClean()
	})
}

func TestImportKeepsTheLimitOfCommunitiesAndTheOrderOfMembers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		report := rehearse(t, w, importJob(t, importer.Communities, slices.Concat([]string{communitiesHeader}, numberedLines(501, "%d,Club,ann,OPEN"), []string{"b,Club,bob,OPEN"})...))
		kit.Equal(t, "communities", report, importer.Report{Rows: 502, Added: 501, Skipped: skipCounts{importer.CommunityLimit: 1}})
		importLines(t, w, importer.Users, "handle", "cat", "dan", "eve")
		const header = "community,user,joined_at,pending"
		report = rehearse(t, w, importJob(t, importer.Memberships, header, "b,ann,,", "1,bob,2020-01-01,", "1,cat,2020-01-01,", "2,bob,,yes"))
		kit.Equal(t, "memberships", report, importer.Report{Rows: 4, Added: 3, Skipped: skipCounts{importer.CommunityLimit: 1}})

		// Bob held the first id of that moment, and the later ones are still in use.
		club := importedCommunity(ann, "1")
		bob.With("leaveCommunity", club, "")
		importLines(t, w, importer.Memberships, header, "1,dan,2020-01-01,", "1,eve,2020-01-01,")
		kit.Equal(t, "members", ann.List(club, "members", "handle", 20), []string{"ann", "eve", "dan", "cat"})
		kit.Equal(t, "a request in an open community", bob.Must(joinCommunity, kit.Vars{"id": importedCommunity(ann, "2")}).Get("joinCommunity.viewerRole").Str, "MEMBER")
		w.CheckIsClean()
	})
}

func TestImportAsksAboutAColumnThatMayNameAClosedCommunity(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, outsider := w.User("ann"), w.User("outsider")
		posts := func(heading, row string) importer.Job {
			return importJob(t, importer.Posts, "id,author,text,created_at,"+heading, row)
		}
		importClub(t, w, ann, "OPEN")
		runImport(t, w.App(), posts("category", "1,ann,for all,2020-01-01,news"))
		club := importClub(t, w, ann, "CLOSED")
		for _, heading := range []string{"forum_id", "BoardId", "category", "Section name"} {
			mustRefuse(t, w, posts(heading, "2,ann,for members,2020-01-02,club"), heading, "=community_id")
		}
		runImport(t, w.App(), mapped(posts("forum_id", "2,ann,for members,2020-01-02,club"), "forum_id=community_id"))
		runImport(t, w.App(), mapped(posts("category", "3,ann,also for all,2020-01-03,news"), "category=ignore"))
		kit.Equal(t, "the profile", outsider.List(ann.ID, "posts", "text", 20), []string{"also for all", "for all"})
		kit.Equal(t, "the community", ann.List(club, "posts", "text", 20), []string{"for members"})
	})
}

func TestImportReadsCommunityZeroAsNoneOnlyWhenTold(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, outsider := w.User("ann"), w.User("outsider")
		importLines(t, w, importer.Communities, "id,name,created_by,access", "7,Climbers,ann,closed")
		job := importJob(t, importer.Posts, "id,created_by,text,created_at,group_id,club_id", "1,ann,zero,2020-01-01,0.0,", "2,ann,seven,2020-01-02,0,7", "3,ann,plain,2020-01-03,,")
		_, printed := runImport(t, w.App(), job)
		mustPrint(t, printed, `unknown community: "0"`, "--no-community 0")
		kit.Equal(t, "the profile without the flag", outsider.List(ann.ID, "posts", "text", 20), []string{"plain"})

		job.File.NoCommunity = "7"
		mustRefuse(t, w, job, `a community has the id "7"`)
		job.File.NoCommunity = "0"
		runImport(t, w.App(), job)
		kit.Equal(t, "the profile", outsider.List(ann.ID, "posts", "text", 20), []string{"plain", "zero"})
		kit.Equal(t, "community 7", ann.List(importedCommunity(ann, "7"), "posts", "text", 20), []string{"seven"})
		w.CheckIsClean()
	})
}
