package faults

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/test/kit"
)

// revocation is a way to take away one follower's access to a followers-only post. The post's
// author is called the keeper, and that follower the victim.
type revocation struct {
	// mutation takes the id of the post or of the victim, and the keeper sends it. The exception is
	// logOut, which the victim sends.
	mutation string
	victim   func(n int) string
}

const logOut = `mutation { logOut }`

var revocations = map[string]revocation{
	"delete": {`mutation($post: ID!) { deletePost(id: $post) }`, guest},
	"narrow": {`mutation($post: ID!) { updatePost(input: {id: $post, audience: ONLY_ME}) { id } }`, guest},
	"block":  {`mutation($victim: ID!) { block(userId: $victim) { id } }`, guest},
	"remove": {`mutation($victim: ID!) { removeFollower(userId: $victim) { id } }`, guest},
	"logout": {logOut, func(n int) string { return fmt.Sprint("leaver", n) }},
}

func keeper(revocation string) string { return "keeper_" + revocation }

// secret is a post that its victim sees until it is revoked.
type secret struct {
	load                           *load
	mutation, keeper, victim, text string
	postID, victimID               string
	revoked                        atomic.Bool
}

// share posts a secret, and returns once every server has shown it to the victim and
// so has it cached.
func (l *load) share(name string, n int) *secret {
	s := l.shareUnwatched(name, n)
	l.watch(s)
	return s
}

func (l *load) shareUnwatched(name string, n int) *secret {
	how := revocations[name]
	s := &secret{load: l, mutation: how.mutation, keeper: keeper(name), victim: how.victim(n), text: fmt.Sprintf("secret %s %d.", name, n)}
	s.postID = l.insist(n, s.keeper, createPost, kit.Vars{"text": s.text, "audience": "FOLLOWERS"}).Get("data.createPost.id").String()
	s.victimID = l.insist(n, s.victim, `{ viewer { user { id } } }`, nil).Get("data.viewer.user.id").String()
	for server := range l.servers {
		holdsInTime(l.t, s.text+" shows", func() bool { return s.look(server) })
	}
	return s
}

// revoke revokes the secret, and immediately checks that no server shows it.
func (s *secret) revoke(server int) {
	s.revokeUnseen(server)
	for offset := range s.load.servers {
		s.look(server + 1 + offset)
	}
}

func (s *secret) revokeUnseen(server int) {
	if s.mutation != logOut {
		s.load.insist(server, s.keeper, s.mutation, kit.Vars{"post": s.postID, "victim": s.victimID})
		s.revoked.Store(true)
		return
	}
	// A retry can find that the login has already ended. It then gets UNAUTHENTICATED before the
	// mutation runs, which guarantees nothing about other servers until the outbox has drained.
	answer := s.load.insist(server, s.victim, logOut, nil, fault.NotFound, fault.Unauthenticated)
	s.revoked.Store(fault.Code(answer.Code()) != fault.Unauthenticated)
}

// look reports whether the server shows the secret, and fails the test if it does so
// in a read that began after the revocation was answered.
func (s *secret) look(server int) (shown bool) {
	revoked := s.revoked.Load()
	response, _ := s.load.attempt(server, s.victim, `query($id: ID!, $keeper: String) {
		post(id: $id) { text }
		feed { nodes { text } }
		user(handle: $keeper) { posts { nodes { text } } }
	}`, kit.Vars{"id": s.postID, "keeper": s.keeper}, fault.Unauthenticated)
	shown = strings.Contains(response.Raw, s.text)
	if shown && revoked {
		s.load.t.Errorf("server %d shows %q after its revocation: %s", server%len(s.load.servers), s.text, response.Raw)
	}
	return shown
}
