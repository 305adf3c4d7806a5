package model

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

type report struct {
	entity
	reporter, author *user
	subject, action  string
	// text is opaque for a reported profile, because the server decides how to format it.
	text   value
	files  []*file
	custom custom
	remove func()
}

func (v *viewer) makeReport(subject string) value {
	r := &report{reporter: v.me, subject: subject}
	if u := find(v, v.users, subject, v.findsUser); u != nil {
		r.files = where(v.files, func(f *file) bool { return u.profile["avatarUrl"] == &f.avatarURL })
		r.custom = u.custom
		r.author, r.text, r.remove = u, new(opaque), func() { u.profile, u.custom = map[string]value{"birthYear": u.profile["birthYear"]}, nil }
	} else if p := find(v, v.posts, subject, v.seesPost); p != nil {
		r.files, r.custom = p.files, p.custom
		r.author, r.text, r.remove = p.author, p.text, func() { v.removePost(p) }
	} else if c := find(v, v.communities, subject, v.findsCommunity); c != nil {
		r.files, r.custom = where(v.files, func(f *file) bool { return f == c.avatar }), c.custom
		r.author, r.text, r.remove = c.owner, new(opaque), func() { c.deleted = true }
	} else if c := find(v, v.comments, subject, v.seesComment); c != nil {
		r.files, r.custom = c.files, c.custom
		r.author, r.text, r.remove = c.author, c.text, func() { c.deleted = true }
	} else if m := find(v, v.messages(), subject, v.readsMessage); m != nil && !m.sender.gone {
		r.files, r.custom = m.files, m.custom
		r.author, r.text, r.remove = m.sender, m.text, func() { v.recall(m) }
	} else {
		return notFound
	}
	if open := first(v.reports, func(e *report) bool { return e.reporter == v.me && e.subject == subject && e.action == "" }); open != nil {
		return &open.id
	}
	r.entity = v.newEntity()
	v.reports = append(v.reports, r)
	return &r.id
}

func (v *viewer) report(r *report) value {
	return fixed("Report", fields{
		"id": &r.id, "reporter": v.user(r.reporter), "subjectAuthor": v.user(r.author), "subjectId": r.subject, "text": r.text, "action": unless(r.action == "", r.action),
		"media": mapped(r.files, v.file), "custom": r.custom.shown(),
	})
}

func (v *viewer) moderate(name string, args gjson.Result) value {
	switch name {
	case "reports":
		return page(v, "Report", newestFirst, args, entries(where(v.reports, func(r *report) bool { return r.action == "" }), v.report))
	case "setSuspended":
		return v.setSuspended(lookUp(v.users, args.Get("userId").String()), args.Get("suspended").Bool())
	}
	r, action := lookUp(v.reports, args.Get("id").String()), args.Get("action").String()
	switch {
	case r.action != "" && r.action != action:
		return conflict
	case r.action != "":
	case action == "REMOVE_CONTENT":
		r.remove()
	case action == "SUSPEND_AUTHOR":
		v.setSuspended(r.author, true)
	}
	r.action = action
	return v.report(r)
}

func (v *viewer) setSuspended(u *user, suspended bool) value {
	if u.gone {
		return notFound
	}
	u.suspended = suspended
	if suspended {
		v.endLogins(u, nil)
	}
	return v.user(u)
}

// drawModeration draws a report, or an admin's action. The action usually comes from the bystander,
// who is the run's admin, or from a key, and sometimes from a user who is not an admin.
func (r *run) drawModeration(s *scene) request {
	admin, roll := r.bystander(), r.dice.IntN(10)
	if r.chance(10) {
		admin = s.actor
	}
	moderate := func(document string, vars kit.Vars) request {
		if r.chance(35) {
			return r.byKey(document, vars)
		}
		return r.by(admin, document, vars)
	}
	crowded := len(r.activeUsers()) >= initialUsers
	switch {
	case roll < 3 && len(r.reports) > 0:
		actions := []string{"DISMISS", "REMOVE_CONTENT"}
		if crowded {
			actions = append(actions, "SUSPEND_AUTHOR")
		}
		return moderate(resolveReport, kit.Vars{"id": pick(r, r.reports).key(), "action": pick(r, actions)})
	case roll >= 7:
		u := prefer(r, r.users[1:], func(u *user) bool { return u.suspended || crowded && u == s.post.author })
		return moderate(setSuspended, kit.Vars{"id": u.key(), "suspended": crowded && !u.suspended})
	default:
		if illustrated := first(r.posts, func(p *post) bool {
			return len(p.files) > 0 && p.author != r.bystander() && r.as(s.actor).seesPost(p)
		}); illustrated != nil {
			s.post = illustrated
		}
		s.other = s.post.author
		return r.by(s.actor, makeReport, kit.Vars{"id": pick(r, slices.Concat([]string{s.post.key(), s.other.key()}, ids(where(r.comments, func(c *comment) bool {
			return c.post == s.post && c.author != r.bystander()
		}))))})
	}
}

// dismissLeftovers resolves all reports. The runs of a world share one list of open reports, and
// the next run expects it to be empty.
func (r *run) dismissLeftovers() {
	for _, db := range r.world.App().Shards.All() {
		kit.Must(db.Report.Update().SetResolved(true).Save(r.test.Context()))
	}
}
