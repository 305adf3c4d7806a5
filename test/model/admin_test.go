package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// terms are what a suspended user is told. Either may be nil.
type terms struct{ reason, until value }

// deed is an entry of the audit log.
type deed struct {
	entity
	noticeID    opaque
	action, by  string
	subject     value
	reason      value
	until       value
	admin, told *user
	byKind      string
}

// job is a parked event, or a failing webhook.
type job struct {
	entity
	isWebhook bool
}

// official returns the name under which the viewer's actions are logged.
func (v *viewer) official() string {
	if v.usesKey() {
		return v.login.key.name
	}
	return v.me.handle
}

// log adds an entry. told is the user who gets a notice, or nil.
func (v *viewer) log(action string, subject value, told *user, args gjson.Result) {
	d := &deed{entity: v.newEntity(), action: action, by: v.official(), byKind: "KEY", subject: subject, told: told, reason: args.Get("reason").Value()}
	if !v.usesKey() {
		d.byKind, d.admin = "ADMIN", v.me
	}
	if action == "user.suspended" {
		d.until = told.terms.until
	}
	v.deeds = append(v.deeds, d)
}

// readsPost is seesPost for a post that is named by its id: an admin also reads across a block.
func (v *viewer) readsPost(p *post) bool {
	acrossBlock := v.blocks[pair{v.me, p.author}]+v.blocks[pair{p.author, v.me}] > 0
	return v.seesPost(p) || v.isAdmin() && acrossBlock && v.strangerSees(p)
}

func (n *network) strangerSees(p *post) bool { return p.community == nil && n.as(&user{}).seesPost(p) }

func (v *viewer) administer(name string, args gjson.Result) value {
	switch name {
	case "admin":
		return object{"Admin", v.adminField}
	case "reports":
		return v.reportPage(args, (*report).isOpen)
	case "resolveReport":
		return v.resolveReport(args)
	case "removeContent":
		return v.removeContent(args)
	case "setSuspended":
		return v.setSuspended(lookUp(v.users, args.Get("userId").Str), args)
	case "revokeKey":
		k := first(v.keys, func(k *apiKey) bool { return k.name == args.Get("name").Str })
		k.revoked = true
		v.log("key.revoked", &k.id, nil, args)
		return &k.id
	case "replayEvents":
		return v.requeue("events.replayed", false)
	case "retryWebhooks":
		return v.requeue("webhooks.retried", true)
	default:
		return v.changeAccount(name, lookUp(v.users, args.Get("userId").Str), args)
	}
}

func (v *viewer) changeAccount(name string, u *user, args gjson.Result) value {
	switch wanted := args.Get("isAdmin").Bool(); {
	case u == v.me:
		return forbidden
	case u == nil || u.gone:
		return notFound
	case name == "endLogins" && u.admin && v.usesKey():
		return forbidden
	case name == "endLogins":
		v.endLogins(u, nil)
		v.log("logins.ended", u.key(), u, args)
	case u.admin != wanted:
		u.admin = wanted
		for _, l := range v.logins {
			l.ended = l.ended || wanted && l.user == u && l.madeByKey
		}
		v.log(either(wanted, "admin.granted", "admin.revoked"), u.key(), u, args)
	}
	return v.account(u)
}

func (v *viewer) requeue(action string, webhooks bool) value {
	v.log(action, nil, nil, gjson.Result{})
	due := where(v.jobs, func(j *job) bool { return j.isWebhook == webhooks })
	v.jobs = where(v.jobs, func(j *job) bool { return j.isWebhook || webhooks })
	return float64(len(due))
}

func (v *viewer) adminField(name string, args gjson.Result) value {
	search := args.Get("search").Str
	switch name {
	case "account":
		return v.account(first(v.users, func(u *user) bool {
			return u.key() == args.Get("id").Str || args.Get("handle").Exists() && u == v.named(args.Get("handle").Str) ||
				args.Get("phone").Exists() && u == v.named(args.Get("phone").Str) || args.Get("externalId").Exists() && u == v.userKnownAs(args.Get("externalId").Str)
		}))
	case "accounts":
		return page(v, "Account", newestFirst, args, entries(where(v.users, func(u *user) bool {
			matches := u.matchesSearch(search, hasWordStarting) || slices.Contains([]string{u.key(), u.externalID, u.phone}, search)
			return matches && (args.Get("suspended").Value() == nil || u.suspended == args.Get("suspended").Bool())
		}), v.account))
	case "reportQueue":
		leading := where(v.reports, func(r *report) bool { return r.isOpen() && v.openReportsOf(r.subject)[0] == r })
		return page(v, "ReportGroup", oldestFirst, args, entries(leading, v.reportGroup))
	case "communities":
		return page(v, "CommunitySummary", newestFirst, args, entries(where(v.communities, func(c *community) bool {
			return !c.deleted && (search == c.key() || search == c.externalID)
		}), v.communitySummary))
	case "auditLog":
		return v.deedPage(args, func(d *deed) bool {
			return d.subject == args.Get("subjectId").Str || args.Get("by").Value() != nil && folded(d.by) == folded(args.Get("by").Str)
		})
	case "keys":
		live := slices.SortedFunc(slices.Values(where(v.keys, func(k *apiKey) bool { return !k.revoked })), func(a, b *apiKey) int { return strings.Compare(a.name, b.name) })
		return v.adminOnly(mapped(live, func(k *apiKey) value {
			return fixed("Key", fields{"id": &k.id, "name": k.name, "scopes": mapped(k.scopes, func(scope string) value { return scope })})
		}))
	default:
		failing := where(v.jobs, func(j *job) bool { return j.isWebhook == (name == "failingWebhooks") })
		return page(v, "Job", oldestFirst, args, entries(failing, func(j *job) value { return fixed("Job", fields{"id": &j.id}) }))
	}
}

func (v *viewer) adminOnly(shown value) value {
	if !v.isAdmin() {
		return forbidden
	}
	return shown
}

func (v *viewer) account(u *user) value {
	if u == nil || u.gone {
		return nil
	}
	return object{"Account", func(name string, args gjson.Result) value {
		switch name {
		case "history":
			return v.deedPage(args, func(d *deed) bool { return d.told == u })
		case "reports":
			return v.reportPage(args, func(r *report) bool { return r.author == u })
		case "publicPosts":
			return v.adminOnly(page(v, "Post", newestFirst, args, entries(where(v.posts, func(p *post) bool { return p.author == u && v.strangerSees(p) }), v.postSeen)))
		case "balance":
			return v.adminOnly(strconv.FormatInt(v.balance(u), 10))
		default:
			return fields{
				"id": &u.id, "handle": (*opaque)(&u.handle), "externalId": unless(u.externalID == "", u.externalID), "isAdmin": u.admin,
				"isSuspended": u.suspended, "suspensionReason": u.terms.reason, "suspendedUntil": u.terms.until,
			}.get(name)
		}
	}}
}

func (v *viewer) reportGroup(leading *report) value {
	open := v.openReportsOf(leading.subject)
	return object{"ReportGroup", func(name string, args gjson.Result) value {
		if name == "reports" {
			return v.reportPage(args, func(r *report) bool { return slices.Contains(open, r) })
		}
		return fields{"subjectId": leading.subject, "author": v.account(leading.author), "reportCount": float64(len(open))}.get(name)
	}}
}

func (v *viewer) communitySummary(c *community) value {
	secret := c.access == "SECRET"
	return fixed("CommunitySummary", fields{
		"id": &c.id, "access": c.access, "memberCount": count(len(where(v.users, c.has))),
		"name": unless(secret, c.name), "description": unless(secret, c.description), "owner": unless(secret, v.account(c.owner)),
	})
}

func (v *viewer) deedPage(args gjson.Result, listed func(*deed) bool) value {
	idOf := func(u *user) value {
		if u == nil {
			return nil
		}
		return &u.id
	}
	return page(v, "AuditEntry", newestFirst, args, entries(where(v.deeds, listed), func(d *deed) value {
		var ownerExternalID value
		if d.told != nil && !d.told.gone && d.told.externalID != "" {
			ownerExternalID = d.told.externalID
		}
		return fixed("AuditEntry", fields{
			"ownerExternalId": ownerExternalID, "until": d.until,
			"id": &d.id, "action": d.action, "by": d.by, "byKind": d.byKind, "byId": idOf(d.admin), "subjectId": d.subject, "ownerId": idOf(d.told), "reason": d.reason,
		})
	}))
}

func (v *viewer) noticePage(args gjson.Result) value {
	return page(v, "Notice", newestFirst, args, entries(where(v.deeds, func(d *deed) bool { return d.told == v.me }), func(d *deed) value {
		return fixed("Notice", fields{"id": &d.noticeID, "action": d.action, "reason": d.reason, "subjectId": d.subject, "until": d.until})
	}))
}
