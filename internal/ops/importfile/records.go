package importfile

import (
	"fmt"
	"slices"
	"time"
)

// In every record, Line is where the row starts. Handles and ids are trimmed, a handle of its @ too. A field
// that names a user holds a handle, or under Options.ByExternalID an external id.

// ZeroID is what many systems write for no parent or no community. In others it is an id like any other.
const ZeroID = "0"

// User is an account. Only Handle is sure to be set.
type User struct {
	Line                                          int
	Handle, DisplayName, Bio, Phone, PasswordHash string
	ExternalID, Avatar                            string
	Badges                                        []string
	// Custom is not checked to be JSON, here or in the other records.
	Custom string
	// JoinedAt is zero if the row has no join date. If it has one that cannot be read, BadJoinDate says why.
	JoinedAt                    time.Time
	BadJoinDate                 string
	Private, Suspended, Deleted bool
}

// Content is what a post or comment says. Text is byte for byte the file's. Unless the row is deleted, at
// least one field is set.
type Content struct {
	Text   string
	Media  []Attachment
	Custom string
}

// Post is a post under the file's own ID.
type Post struct {
	Line       int
	ID, Author string
	Content
	CreatedAt time.Time
	// Audience is empty, or spelled like ONLY_ME. It is not checked against the valid audiences.
	Audience string
	Kind     string
	// Community is empty, or the file's own id of a community.
	Community        string
	Private, Deleted bool
}

// Like says that User likes the post with the file's own id PostID.
type Like struct {
	Line         int
	User, PostID string
	Deleted      bool
}

// Comment is a comment under the file's own ID.
type Comment struct {
	Line               int
	ID, PostID, Author string
	Content
	CreatedAt time.Time
	// ReplyTo is empty, or the ID of another comment.
	ReplyTo string
	Deleted bool
}

// OpenUsers checks a CSV or JSON Lines file of users.
func OpenUsers(path string, options Options) (*File[User], error) {
	// "id" is no other name for it: an external id lets a token sign in, and can never be changed.
	externalID := optional("external_id")
	externalID.required = options.ByExternalID
	cs := slices.Concat(columns{
		required("handle", "username", "screen_name", "login"), externalID,
		optional("display_name", "name", "nickname", "full_name"), optional("bio", "biography", "about", "description", "about_me"),
		optional("phone", "phone_number", "mobile"), optional("password_hash", "password_digest", "encrypted_password", "hashed_password"),
		optional("created_at", "joined_at", "joined", "join_date", "date_joined", "registered_at", "created"),
		optional("avatar", "avatar_path", "avatar_file", "avatar_url", "picture", "photo", "image").namingFiles(),
		structured("badges"), structured("custom"),
	}, flag("private", "protected"), flag("suspended", "banned"), flag("deleted"))
	return openTable(path, options, cs, func(r *row) User {
		u := User{
			Line: r.line, Handle: r.handle("handle"), ExternalID: r.id("external_id"),
			DisplayName: r.trimmed("display_name"), Bio: r.trimmed("bio"), Phone: r.id("phone"), PasswordHash: r.trimmed("password_hash"),
			Avatar: r.trimmed("avatar"), Badges: r.list("badges"), Custom: r.custom(),
			Private: r.flag("private"), Suspended: r.flag("suspended"), Deleted: r.flag("deleted"),
		}
		if r.trimmed("created_at") != "" {
			u.JoinedAt, u.BadJoinDate = r.timeOrFlaw("created_at")
		}
		// Without this row, a follows file would make a public account for the handle.
		r.indispensable = r.lostRestriction || (u.Private || u.Suspended || u.Deleted) && u.Handle != "" && r.flaw != repeatedHeader
		return u
	})
}

// OpenPosts checks a CSV or JSON Lines file of posts.
func OpenPosts(path string, options Options) (*File[Post], error) {
	// If this column were overlooked, a closed group's posts would become public.
	inCommunity := guarded("community_id", "community", "group_id", "group", "club_id", "club")
	cs := slices.Concat(columns{required("id", "post_id", "external_id")}, contentColumns(options),
		columns{optional("kind"), guarded("audience", "visibility", "privacy"), inCommunity}, flag("private"), flag("deleted"))
	return openTable(path, options, cs, func(r *row) Post {
		deleted := r.flag("deleted")
		return Post{
			Line: r.line, ID: r.id("id"), Author: r.author(deleted), Content: r.content(deleted), CreatedAt: r.time("created_at"),
			Audience: r.audience(), Kind: r.trimmed("kind"), Community: r.community(options.NoCommunity), Private: r.flag("private"), Deleted: deleted,
		}
	})
}

// OpenLikes checks a CSV or JSON Lines file of likes.
func OpenLikes(path string, options Options) (*File[Like], error) {
	cs := append(columns{userColumn(options, "user", "liker"), required("post_id", "post")}, flag("deleted")...)
	return openTable(path, options, cs, func(r *row) Like {
		return Like{Line: r.line, User: r.user("user"), PostID: r.id("post_id"), Deleted: r.flag("deleted")}
	})
}

// OpenComments checks a CSV or JSON Lines file of comments.
func OpenComments(path string, options Options) (*File[Comment], error) {
	cs := slices.Concat(columns{required("id", "comment_id"), required("post_id", "post")}, contentColumns(options), columns{
		optional("reply_to", "reply_to_id", "parent_id", "parent", "parent_comment_id", "in_reply_to", "in_reply_to_id"),
	}, flag("deleted"))
	// Many systems write 0 for no parent. The first pass over the file finds out whether a comment has that id.
	zeroIsAnID := false
	return openTable(path, options, cs, func(r *row) Comment {
		deleted := r.flag("deleted")
		c := Comment{
			Line: r.line, ID: r.id("id"), PostID: r.id("post_id"), Author: r.author(deleted), Content: r.content(deleted),
			CreatedAt: r.time("created_at"), ReplyTo: r.id("reply_to"), Deleted: deleted,
		}
		zeroIsAnID = zeroIsAnID || c.ID == ZeroID
		if c.ReplyTo == ZeroID && !zeroIsAnID {
			c.ReplyTo = ""
		}
		return c
	})
}

// userColumn returns a column that names a user. A file may have both a handle and an id for them, so the
// order of its names depends on which is wanted. The last resorts are read only if the file has none of the others.
func userColumn(options Options, name, otherName string, lastResorts ...string) column {
	handles := []string{name, otherName, name + "_handle", name + "_username", "username", "handle"}
	ids := []string{name + "_external_id", name + "_id", otherName + "_id"}
	names := slices.Concat(handles, ids)
	if options.ByExternalID {
		names = slices.Concat(ids, handles[:2])
	}
	c := required(names[0], append(names[1:], lastResorts...)...)
	c.name = name
	return c
}

// contentColumns are those that posts and comments share.
func contentColumns(options Options) columns {
	text := required("text", "body", "content", "message", "caption", "comment")
	text.unless = []string{"media", "custom"}
	return columns{
		userColumn(options, "author", "user", "created_by", "created_by_id"), text, required("created_at", "created", "posted_at", "published_at", "timestamp", "date"),
		structured("media", "files", "attachments", "images", "photos", "file", "image", "photo", "video").namingFiles(), structured("custom"),
	}
}

func (r *row) content(deleted bool) Content {
	c := Content{Text: r.cell("text"), Media: r.attachments("media"), Custom: r.custom()}
	needsText := len(c.Media) == 0 && c.Custom == "" && !deleted
	switch {
	case needsText && isBlank(c.Text):
		r.fail("text is missing")
	case !needsText && (isBlank(c.Text) || isNull(c.Text)):
		c.Text = ""
	}
	return c
}

// community returns the first community that the row's columns name. A column that holds none names no community.
func (r *row) community(none string) string {
	for i, c := range r.columns {
		if cell := trim(r.cells[i]); c.name == "community_id" && cell != "" && !isNull(cell) {
			if id := r.asID(c.name, cell); id != none {
				return id
			}
		}
	}
	return ""
}

// audience returns the audience that the row's columns name. If there are several, PUBLIC gives way to any other.
func (r *row) audience() (audience string) {
	const public = "PUBLIC"
	for _, named := range r.words("audience") {
		switch {
		case audience == "" || audience == public:
			audience = named
		case named != public && named != audience:
			r.fail(fmt.Sprintf("the row has two audiences, %s and %s", quote(audience), quote(named)))
		}
	}
	return audience
}

// openTable opens CSV or JSON Lines, which it tells apart by content.
func openTable[T any](path string, options Options, cs columns, build func(*row) T) (*File[T], error) {
	m, err := newMatcher(cs, options)
	if err != nil {
		return nil, err
	}
	return open(path, options, m, build, func(head []line) (layout, error) {
		if looksLikeJSON(head) {
			return detectJSONLines(head, m)
		}
		return detectTable(head, m)
	})
}
