package main

// This file has the mutations of what a product's own backend uses. Unlike the privacy rules, those
// rules are in several packages.

var keyFiles = []file{
	{"internal/view/key.go", []mutation{
		{"a key acts without the scope", "case «!l.caller.Scopes.Has(model.ActForUsers)»:", "false"},
		{"a key has every scope", "&& «l.caller.Scopes.Has(scope)»", "true"},
		{"a key that acts keeps its scopes", "return «l.caller.IsKeyAlone()» &&", "true"},
		{"a key that acts counts as the user in person", "&& «caller.Credential == model.ByKey»", "false"},
		{"a key sees no external ids", "AllExternalIDs = «true»", "false"},
	}},
	{"internal/view/lens.go", []mutation{
		{"a key alone reads content", "err == nil && «l.caller.IsKeyAlone()»", "false"},
		{"Kith-Act-As is ignored without a key", `if «l.actAs != ""» {`, "false"},
		{"an admin sees no external ids", "|| «l.viewer.IsAdmin»", "false"},
	}},
	{"internal/view/timeline.go", []mutation{
		{"a key alone reads a user's posts", "«l.caller.IsKeyAlone()»", "false"},
	}},
	{"internal/feature/account/leave.go", []mutation{
		{"a key deletes an admin", "case «current.IsAdmin»:", "false"},
	}},
	{"internal/feature/account/upsert.go", []mutation{
		{"a key signs in as an admin", "case «current.IsAdmin»:", "false"},
		{"a key gives an admin an external id", "«current.IsAdmin && !isTheirs»", "false"},
		{"an upsert clears badges that it does not name", "if «u.Badges.Set» {", "true"},
	}},
}

var externalIDFiles = []file{
	{"internal/view/external.go", []mutation{
		{"anyone finds a user by external id", "«!privacy.SeesExternalID(l.facts, u.row.ID)»", "false"},
		{"anyone finds a post by external id", "«!privacy.SeesExternalID(l.facts, p.row.Author)»", "false"},
	}},
	{"internal/feature/account/external.go", []mutation{
		{"a user's external id can be changed", "«string(current.ExternalID) != externalID»", "false"},
	}},
	{"internal/feature/post/external.go", []mutation{
		{"an external id returns another author's post", "«authorOf(existing) != author»", "false"},
		{"an external id returns a post in the trash", "«existing.DeletedAt != 0»", "false"},
	}},
}

var contentFiles = []file{
	{"internal/base/custom/custom.go", []mutation{
		{"an update replaces custom data", "merged := topLevel(«stored»)", `""`},
		{"a null keeps its key", "«slices.Contains(p.removed, key)»", "false"},
		{"a null custom clears nothing", "case «p.clearAll»,", "false"},
		{"custom data may be of any size", "«len(data) > maxBytes»", "false"},
		{"custom data may be of any depth", "«depth(members) > maxDepth»", "false"},
		{"custom data alone is empty", `«len(d) <= len("{}")»`, "true"},
	}},
	{"internal/feature/post/edit.go", []mutation{
		{"an edit leaves the files as they were", "row.Media = model.Pack(«files»)", "current"},
		{"an edit may empty a post", "«after.IsEmpty() && !before.IsEmpty()»", "false"},
		{"new files or custom data leave editedAt", "«!reflect.DeepEqual(before, after)»", "before.Text != after.Text || !reflect.DeepEqual(before.Area, after.Area)"},
	}},
	{"internal/feature/post/scan.go", []mutation{
		{"a list ignores the kind", "«kind == AnyKind»", "true"},
	}},
}

var eventFiles = []file{
	{"internal/feature/post/revise.go", []mutation{
		{"an edit that changes nothing is logged", "«!reflect.DeepEqual(before, after)»", "true"},
		{"a restored post is logged as updated", "«before.Deleted && !after.Deleted»", "false"},
	}},
	{"internal/feature/post/erase.go", []mutation{
		{"an erased post has its author as the actor", "record(tx, «0», erased", "erased.Author"},
	}},
	{"internal/feature/account/event.go", []mutation{
		{"a user who has not changed is logged", "«!reflect.DeepEqual(before, after)»", "true"},
	}},
	{"internal/feature/relation/change.go", []mutation{
		{"the end of a follow is not logged", "if «ended.Has(model.Following)» {\n\t\t\ttx.Record", "false"},
	}},
	{"internal/feature/eventlog/read.go", []mutation{
		{"the log ignores the types asked for", "«q.Types == nil»", "true"},
		{"a full page ends the log", "page.More = «true»", "false"},
	}},
	{"internal/feature/eventlog/describe.go", []mutation{
		{"events lose an erased user's external id", "«u.State != model.Deleted»", "true"},
	}},
}
