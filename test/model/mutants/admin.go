package main

// This file has the mutations of administration.

var adminFiles = []file{
	{"internal/view/official.go", []mutation{
		{"a key uses an admin's rights", "«l.caller.Credential != model.ByKey»", "true"},
		{"anyone reads across a block", "|| «l.isAdmin()» && privacy.AdminReadsPost", "true"},
		{"a blocked admin reads nothing", "&& «privacy.AdminReadsPost(l.facts, row, author)»", "false"},
		{"an account's public posts are all its posts", "return «privacy.StrangerSeesPost(l.facts.Now, row, author)»", "!row.Deleted"},
	}},
	{"internal/view/adminview/adminview.go", []mutation{
		{"a key reads what only an admin may", ".Admin(ctx)\n\treturn «err»", "nil"},
	}},
	{"internal/view/adminview/audit.go", []mutation{
		{"notices are everyone's entries", "auditlog.Filter{Owner: «viewer»}", "0"},
	}},
	{"internal/feature/moderation/resolve.go", []mutation{
		{"a removal leaves later reports open", "c.first, c.last = 0, «id.Max»", "r.ID"},
		{"an action on a report is logged twice", "if «!c.logged» {", "true"},
	}},
}
