package importfile

import (
	"cmp"
	"time"
)

// Follow says that From follows To. Here and in the other records, Line is
// where the row starts, and handles and ids are trimmed, a handle of its @ too.
type Follow struct {
	Line     int
	From, To string
}

// User is an account. Only Handle is sure to be set.
type User struct {
	Line                                          int
	Handle, DisplayName, Bio, Phone, PasswordHash string
}

// Post is a post under the file's own ID. Text is byte for byte the file's.
type Post struct {
	Line             int
	ID, Author, Text string
	CreatedAt        time.Time
	// Audience is empty, or spelled like ONLY_ME. It is not checked against the valid audiences.
	Audience string
}

// Like says that User likes the post with the file's own id PostID.
type Like struct {
	Line         int
	User, PostID string
}

// Comment is a comment under the file's own ID. Text is byte for byte the file's.
type Comment struct {
	Line                     int
	ID, PostID, Author, Text string
	CreatedAt                time.Time
	// ReplyTo is empty, or the ID of another comment.
	ReplyTo string
}

// OpenFollows checks a list of pairs of handles, the follower first unless a
// header says otherwise.
func OpenFollows(path string, options Options) (*File[Follow], error) {
	detect := func(head []line) (layout, error) { return detectPairs(head, options.Header) }
	return open(path, options.DateOrder, detect, func(r *row) Follow {
		return Follow{Line: r.line, From: r.handle("follower"), To: r.handle("followee")}
	})
}

// OpenUsers checks a CSV or JSON Lines file of users.
func OpenUsers(path string, options Options) (*File[User], error) {
	cs := columns{required("handle"), optional("display_name"), optional("bio"), optional("phone"), optional("password_hash")}
	return open(path, options.DateOrder, cs.detect, func(r *row) User {
		return User{
			Line:         r.line,
			Handle:       r.handle("handle"),
			DisplayName:  r.trimmed("display_name"),
			Bio:          r.trimmed("bio"),
			Phone:        r.id("phone"),
			PasswordHash: r.trimmed("password_hash"),
		}
	})
}

// OpenPosts checks a CSV or JSON Lines file of posts.
func OpenPosts(path string, options Options) (*File[Post], error) {
	cs := columns{required("id"), required("author"), required("text"), required("created_at"),
		// Ignoring one of these columns, or accepting a row that ends before it, would make a private post
		// public.
		guarded("audience"), guarded("visibility"), guarded("privacy")}
	return open(path, options.DateOrder, cs.detect, func(r *row) Post {
		return Post{
			Line:      r.line,
			ID:        r.id("id"),
			Author:    r.handle("author"),
			Text:      r.text("text"),
			CreatedAt: r.time("created_at"),
			Audience:  cmp.Or(r.constant("audience"), r.constant("visibility"), r.constant("privacy")),
		}
	})
}

// OpenLikes checks a CSV or JSON Lines file of likes.
func OpenLikes(path string, options Options) (*File[Like], error) {
	cs := columns{required("user"), required("post_id")}
	return open(path, options.DateOrder, cs.detect, func(r *row) Like {
		return Like{Line: r.line, User: r.handle("user"), PostID: r.id("post_id")}
	})
}

// OpenComments checks a CSV or JSON Lines file of comments.
func OpenComments(path string, options Options) (*File[Comment], error) {
	cs := columns{
		required("id"), required("post_id"), required("author"), required("text"), required("created_at"),
		optional("reply_to"),
	}
	return open(path, options.DateOrder, cs.detect, func(r *row) Comment {
		return Comment{
			Line:      r.line,
			ID:        r.id("id"),
			PostID:    r.id("post_id"),
			Author:    r.handle("author"),
			Text:      r.text("text"),
			CreatedAt: r.time("created_at"),
			ReplyTo:   r.id("reply_to"),
		}
	})
}

// detect tells JSON Lines from CSV by content.
func (cs columns) detect(head []line) (layout, error) {
	if looksLikeJSON(head) {
		return detectJSONLines(head, cs)
	}
	return detectTable(head, cs)
}
