package model

import (
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// file is an upload. The test reads and uses only files that no chore can have erased yet.
type file struct {
	entity
	owner     *user
	hour      int
	ticket    opaque
	avatarURL opaque
	// seenBy reports whether a viewer sees the post, comment or message that the file is attached
	// to. It is nil for an unused file.
	seenBy func(*viewer) bool
}

// hashOfBlack is the ThumbHash of the picture that every upload sends.
const hashOfBlack = "AAgCBYAAAAAAAAAAAAAAAAAAAAAA"

func (v *viewer) file(f *file) value {
	return fixed("Media", fields{"id": &f.id, "width": 4.0, "url": new(opaque), "feedUrl": new(opaque), "thumbHash": hashOfBlack})
}

func (v *viewer) seesFile(f *file) bool { return f.owner == v.me || f.seenBy != nil && f.seenBy(v) }

func (n *network) isFresh(f *file) bool { return f.id != "" && f.seenBy == nil && n.hours-f.hour < 24 }

func (v *viewer) upload(name string, args gjson.Result) value {
	if name == "finishUpload" {
		f := first(v.files, func(f *file) bool { return string(f.ticket) == args.Get("ticketId").Str && f.owner == v.me })
		if f == nil {
			return notFound
		}
		return v.file(f)
	}
	f := &file{entity: v.newEntity(), owner: v.me, hour: v.hours}
	v.files = append(v.files, f)
	if name == "startUpload" {
		return fixed("UploadTicket", fields{"id": &f.ticket, "url": new(opaque)})
	}
	return v.file(f)
}

// unusedFiles returns the files that an input names, and a refusal if one cannot be attached. kept
// are the files that the carrier has already.
func (v *viewer) unusedFiles(named gjson.Result, kept ...*file) (files []*file, refused value) {
	for _, id := range named.Array() {
		f := find(v, v.files, id.Str, func(f *file) bool { return f.owner == v.me })
		if f == nil {
			return nil, notFound
		}
		files = append(files, f)
		if f.seenBy != nil && !slices.Contains(kept, f) {
			refused = badInput
		}
	}
	return files, refused
}

func attach(files []*file, seen func(*viewer) bool) {
	for _, f := range files {
		f.seenBy = seen
	}
}

func (v *viewer) setAvatar(given gjson.Result) value {
	files, refused := v.unusedFiles(given)
	if refused != nil {
		return refused
	}
	delete(v.me.profile, "avatarUrl")
	for _, f := range files {
		v.me.profile["avatarUrl"] = &f.avatarURL
	}
	attach(files, func(*viewer) bool { return false })
	return v.user(v.me)
}

// someFiles uploads up to two files and returns their ids. Sometimes it adds the id of a file that
// the user cannot use.
func (r *run) someFiles(u *user) (named []string) {
	if r.loginOf(u) == nil {
		return nil
	}
	for len(named) < 2 && r.chance(50) {
		if r.chance(50) {
			r.send(request{r.loginOf(u), uploadMedia, kit.Vars{"file": kit.Picture(4, 3)}})
		} else {
			ticket := r.send(r.by(u, startUpload, kit.Vars{"size": len(kit.Picture(4, 3))})).Get("data.startUpload")
			r.world.Fetch(http.MethodPut, ticket.Get("url").Str, kit.Picture(4, 3))
			r.send(r.by(u, finishUpload, kit.Vars{"id": ticket.Get("id").Str}))
		}
		named = append(named, r.files[len(r.files)-1].key())
	}
	if others := where(r.files, func(f *file) bool { return f.owner != u || r.isSafe(f) && f.seenBy != nil }); len(others) > 0 && r.chance(10) {
		named = append(named, pick(r, others).key())
	}
	return named
}

// isSafe reports whether a file is sure not to have been erased.
func (n *network) isSafe(f *file) bool {
	return n.isFresh(f) || f.seenBy != nil && f.seenBy(n.as(f.owner))
}

func (r *run) drawAvatar(s *scene) request {
	input := kit.Vars{"avatarId": nil}
	for _, file := range r.someFiles(s.actor) {
		input["avatarId"] = file
	}
	s.other = s.actor
	return r.by(s.actor, updateProfile, kit.Vars{"input": input})
}

func (r *run) readFiles(u *user) {
	r.readNodes(u, ids(where(r.files, func(f *file) bool { return f.id != "" && (f.owner != u || r.isSafe(f)) })))
}
