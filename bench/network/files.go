package network

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Write saves the network as users.csv, follows.csv, blocks.csv, posts.csv,
// likes.csv and comments.csv, which Kith and the peer both load. The posts are ten
// seconds apart, and end a minute ago.
func (n *Network) Write(dir string) error {
	start := time.Now().UTC().Add(-time.Minute - time.Duration(len(n.Posts))*10*time.Second)
	date := func(post int) string { return start.Add(time.Duration(post) * 10 * time.Second).Format(time.RFC3339) }
	edges := func(list []Edge) func(io.Writer) {
		return func(w io.Writer) {
			for _, e := range list {
				_, _ = fmt.Fprintf(w, "%s,%s\n", Handle(e.From), Handle(e.To))
			}
		}
	}
	return errors.Join(
		WriteCSV(dir, "users", "handle,display_name,bio", func(w io.Writer) {
			for user := range n.Users {
				_, _ = fmt.Fprintf(w, "%s,User Number %d,https://cdn.example/avatars/%[2]d.jpg\n", Handle(user), user)
			}
		}),
		WriteCSV(dir, "follows", "follower,followee", edges(n.Follows)),
		WriteCSV(dir, "blocks", "blocker,blocked", edges(n.Blocks)),
		WriteCSV(dir, "posts", "id,author,text,created_at,audience", func(w io.Writer) {
			for number, post := range n.Posts {
				_, _ = fmt.Fprintf(w, "%d,%s,%s,%s,%s\n", number, Handle(post.Author), Text(number), date(number), post.Audience)
			}
		}),
		WriteCSV(dir, "likes", "user,post_id", func(w io.Writer) {
			for number, post := range n.Posts {
				for _, user := range post.Likers {
					_, _ = fmt.Fprintf(w, "%s,%d\n", Handle(user), number)
				}
			}
		}),
		WriteCSV(dir, "comments", "id,post_id,author,text,created_at", func(w io.Writer) {
			for number, post := range n.Posts {
				for _, user := range post.Commenters {
					_, _ = fmt.Fprintf(w, "%d-%d,%[1]d,%[3]s,%.32s,%s\n", number, user, Handle(user), Text(number), date(number+1))
				}
			}
		}),
	)
}

// WriteCSV saves the rows as kind.csv. It returns any write error, so the rows function need not
// check for one.
func WriteCSV(dir, kind, header string, rows func(io.Writer)) error {
	file, err := os.Create(filepath.Join(dir, kind+".csv"))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	_, _ = fmt.Fprintln(w, header)
	rows(w)
	return errors.Join(w.Flush(), file.Close())
}
