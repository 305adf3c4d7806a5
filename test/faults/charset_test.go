package faults

import (
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

const (
	emoji          = "café 你好 🎉"
	charsetWarning = "not UTF-8"
)

func (s *server) ownPosts(token string) []string {
	return kit.Strings(s.must(token, `{ feed { nodes { text } } }`, nil).Get("feed.nodes.#.text"))
}

func TestANewDatabaseGetsUTF8WhateverItsDSNSays(t *testing.T) {
	needServers(t)
	for _, option := range []string{"charset=utf8", "charset=latin1", "collation=latin1_swedish_ci"} {
		t.Run(option, func(t *testing.T) {
			d := onShards(t, mysqlServer(t))
			d.changeDSNs(func(dsn string) string { return dsn + "?" + option })
			first := d.start(0)
			ann, _ := first.register("ann")
			first.post(ann, emoji)
			kit.Equal(t, "posts that another client reads right", d.count("posts WHERE text = '"+emoji+"'"), 1)
			later := d.start(1)
			kit.Equal(t, "the post after another start", later.ownPosts(ann), []string{emoji})
			kit.Equal(t, "a warning", strings.Contains(later.stderr.String(), charsetWarning), false)
		})
	}
}

// asFirstRelease makes the database look as if the first release had created it. That release
// recorded no character set.
func (d *deployment) asFirstRelease() { d.exec("ALTER TABLE kith_migrations COMMENT = ''") }

func TestAnOldDatabaseBehindAUTF8DSNTakesEmoji(t *testing.T) {
	d := onServers(t)
	d.start(0).stop()
	d.asFirstRelease()
	d.changeDSNs(func(dsn string) string { return dsn + "?charset=utf8" })
	s := d.start(0)
	ann, _ := s.register("ann")
	s.post(ann, emoji)
	kit.Equal(t, "posts that another client reads right", d.count("posts WHERE text = '"+emoji+"'"), 1)
}

func TestTextStoredThroughLatin1ReadsRightAndACopyConvertsIt(t *testing.T) {
	d := onServers(t)
	s := d.start(0)
	ann, _ := s.register("ann")
	s.post(ann, emoji)
	s.stop()
	d.asFirstRelease()
	d.exec("UPDATE posts SET text = CONVERT(CAST(text AS BINARY) USING latin1)")
	must(t, d.redis.Flush())
	d.changeDSNs(func(dsn string) string { return dsn + "?charset=latin1" })

	s = d.start(0)
	s.post(ann, emoji)
	kit.Equal(t, "the old post and a new one", s.ownPosts(ann), []string{emoji, emoji})
	kit.Equal(t, "posts that another client reads right", d.count("posts WHERE text = '"+emoji+"'"), 0)
	contains(t, s.stderr.String(), charsetWarning, "kith copy", "charset=latin1")
	s.stop()

	target := onShards(t, mysqlServer(t))
	d.kith("copy", "--to-mysql", target.flags[3]+"?charset=latin1").exits(0, "Copied and verified")
	kit.Equal(t, "converted posts", target.count("posts WHERE text = '"+emoji+"'"), 2)
	kit.Equal(t, "the posts in the copy", target.start(0).ownPosts(ann), []string{emoji, emoji})
}
