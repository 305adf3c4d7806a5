package main

// This file has the mutations of search. The gate's rules for a single post have mutations of their own.

var searchFiles = []file{
	{"internal/view/search.go", []mutation{
		{"search finds a muted author", "return «privacy.SearchesPostsOf(l.facts.Circle[p.row.Author])» &&", "true"},
		{"an exact handle is not first", "if «exact != 0 && r.Contains(exactPosition)» {", "false"},
	}},
	{"internal/feature/search/labels.go", []mutation{
		{"search finds no post for followers", "if «standing.Has(model.Following)» &&", "false"},
	}},
	{"internal/feature/post/derived.go", []mutation{
		{"an edited text is not indexed", "case «before.Text != after.Text» ||", "false"},
		{"a restored post is not indexed", "|| «before.Deleted != after.Deleted»:", "after.Deleted && !before.Deleted"},
	}},
	{"internal/view/topicsearch.go", []mutation{
		{"a private account's topics are found", "return «privacy.ForEveryone(p.row, p.author.row)»", "true"},
	}},
}
