package kit

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/ent"
)

// Traces searches every table and every Redis key and value for the texts. It returns the columns
// and keys that contain any of them.
func (w *World) Traces(texts ...string) (found []string) {
	w.t.Helper()
	note := func(place string, content ...any) {
		if all := fmt.Sprintf("%s", content); slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(all, text) }) {
			found = append(found, place)
		}
	}
	for _, db := range w.App().Shards.All() {
		for _, table := range ent.Tables {
			for _, column := range table.Columns {
				var value any
				w.must(db.Select(w.t.Context(), entsql.Expr("SELECT `"+column.Name+"` FROM "+table.Name), func() { note(table.Name+"."+column.Name, value) }, &value))
			}
		}
	}
	if w.Redis != nil {
		for _, primary := range w.Redis.Primaries() {
			store := redis.NewClient(&redis.Options{Addr: primary.Addr()})
			for _, key := range store.Keys(w.t.Context(), "*").Val() {
				note("Redis "+key, key, store.Get(w.t.Context(), key).Val())
			}
			w.must(store.Close())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

// Download returns the status and the body of a GET without a token.
func (w *World) Download(url string) (int, []byte) {
	w.t.Helper()
	response, err := w.Servers[0].client.Get(url)
	w.must(err)
	body, err := io.ReadAll(response.Body)
	w.must(errors.Join(err, response.Body.Close()))
	return response.StatusCode, body
}
