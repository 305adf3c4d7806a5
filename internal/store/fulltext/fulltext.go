// Package fulltext is the seam between search and the engine that holds its index: the database's own, or OpenSearch.
//
// An engine never sees text. It gets opaque tokens of one length and alphabet, which its own tokenizer, stop words and
// query syntax cannot alter. So all engines find the same posts. Two words may share a token, which is one reason why
// the gate checks each result against the post.
package fulltext

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
)

// Engine holds one document for each post that can be found.
type Engine interface {
	// Prepare makes the index if it is missing. It returns a name that changes whenever the index is another one.
	Prepare(context.Context) (name string, err error)
	// Store replaces documents. One without terms is deleted. readAt is a time before their posts were read, by
	// which an engine can refuse a request that a later one has overtaken.
	Store(ctx context.Context, documents []Document, readAt time.Time) error
	// Refresh makes all that is stored visible now. Without it, that may take a second.
	Refresh(context.Context) error
	// Find returns the newest documents of a range that match.
	Find(context.Context, Query, model.Range) (model.Run, error)
	// Scan returns the newest documents of a range.
	Scan(context.Context, model.Range) (model.Run, error)
	// Digests returns the Document.Digest of those of the documents that are stored.
	Digests(context.Context, []id.ID) (map[id.ID]string, error)
}

// Token is eight lower-case letters and digits.
type Token string

func tokenOf(unit string) Token {
	const bits = 40
	// The leading one gives every number the same length.
	return Token(strconv.FormatUint(1<<bits|xxhash.Sum64String(unit)>>(64-bits), 32)[1:])
}

// Label returns a token that stands for a fact about a post, such as who wrote it. No text has that token.
func Label(fact string, of id.ID) Token {
	return tokenOf("\n" + fact + strconv.FormatInt(int64(of), 10))
}

// pairsOf returns a token for each two adjacent characters of a script without spaces. They only make searches
// faster, since a pair is much rarer than its characters.
func pairsOf(units []string) (pairs []Token) {
	for n := 1; n < len(units); n++ {
		if text.IsUnspaced(units[n-1]) && text.IsUnspaced(units[n]) {
			pairs = append(pairs, tokenOf(units[n-1]+units[n]))
		}
	}
	return pairs
}

func join(tokens []Token, separator string) string {
	return strings.Join(slice.Map(tokens, func(t Token) string { return string(t) }), separator)
}

// Document is a post as an engine holds it.
type Document struct {
	ID id.ID
	// Reader is the label that a query must have among its readers.
	Reader Token
	// Terms are tokens with a space between them: those of the text in order, and then all others.
	Terms string
}

// NewDocument analyses a post's text. The document has no terms if nothing in the text can be searched for.
func NewDocument(post id.ID, written string, reader Token, labels ...Token) Document {
	units := text.Units(written)
	if len(units) == 0 {
		return Document{ID: post}
	}
	tokens := append(append(slice.Map(units, tokenOf), pairsOf(units)...), reader)
	return Document{post, reader, join(append(tokens, labels...), " ")}
}

// Digest tells documents of one post apart. It is empty for a document without terms.
func (d Document) Digest() string {
	if d.Terms == "" {
		return ""
	}
	return strconv.FormatUint(xxhash.Sum64String(string(d.Reader)+d.Terms), 32)
}

// Query matches the documents that have every phrase, and one of the readers. It has at least one of each.
type Query struct {
	phrases [][]Token
	readers []Token
}

// NewQuery returns the query for documents that have the words and all the labels.
func NewQuery(words text.Query, readers []Token, labels ...Token) Query {
	q := Query{readers: readers}
	for _, units := range words.Phrases {
		pairs := pairsOf(units)
		labels = append(labels, pairs...)
		if isPair := len(units) == 2 && len(pairs) == 1; !isPair {
			q.phrases = append(q.phrases, slice.Map(units, tokenOf))
		}
	}
	for _, label := range labels {
		q.phrases = append(q.phrases, []Token{label})
	}
	return q
}
