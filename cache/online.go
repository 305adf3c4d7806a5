package cache

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/id"
)

// An Online key lists the servers that a user is connected to. Each entry is 8 bytes of the server's id
// and 8 bytes of the entry's expiry time, in Unix milliseconds. So when a server dies, its users go
// offline without any clean-up.
const onlineEntrySize = 2 * id.Size

// Attend records that the users are connected to the server until the given time. If until is not after
// now, it removes that record.
func (c *Cache) Attend(ctx context.Context, users []id.ID, server id.ID, now, until time.Time) error {
	return c.store.Attend(ctx, Online.OfEach(users), string(id.Pack([]id.ID{server, id.ID(until.UnixMilli())})), now)
}

// Attending returns the servers that each user is connected to. known is false while the store is
// unreachable.
func (c *Cache) Attending(ctx context.Context, users []id.ID, now time.Time) (servers [][]id.ID, known bool) {
	if len(users) == 0 || c.currentLease() == nil {
		return nil, len(users) == 0
	}
	values, err := c.store.Get(ctx, Online.OfEach(users))
	servers = make([][]id.ID, len(values))
	for n, value := range values {
		for entry := range onlineEntries(value, now) {
			servers[n] = append(servers[n], id.Read(entry))
		}
	}
	return servers, err == nil
}

// Announce publishes signals that may be lost in an outage. Unlike Deliver, it stores nothing if it fails.
func (c *Cache) Announce(ctx context.Context, signals Change) error {
	return c.store.Deliver(ctx, signals)
}

func expiryOf(entry string) time.Time { return time.UnixMilli(int64(id.Read(entry[id.Size:]))) }

// onlineEntries yields the entries of an Online key's value that have not expired.
func onlineEntries(value string, now time.Time) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; len(value) >= onlineEntrySize; value = value[onlineEntrySize:] {
			if expiryOf(value).After(now) && !yield(value[:onlineEntrySize]) {
				return
			}
		}
	}
}

// onlineKeyLifetime is how long an Online key lasts. It is longer than any of the key's entries.
const onlineKeyLifetime = 2 * time.Minute

// Attend implements Store.
func (m *Memory) Attend(_ context.Context, keys []Key, entry string, now time.Time) error {
	for _, key := range keys {
		m.update(key, func(current expiring) expiring {
			entries := slices.Collect(onlineEntries(current.value, now))
			entries = slices.DeleteFunc(entries, func(e string) bool { return id.Read(e) == id.Read(entry) })
			entries = slices.AppendSeq(entries, onlineEntries(entry, now))
			return expiring{strings.Join(entries, ""), time.Now().Add(onlineKeyLifetime)}
		})
	}
	return nil
}

// attendLua is Memory.Attend for Redis, and must behave the same. Lua's numbers hold Unix milliseconds
// exactly.
const attendLua = `
local entry, now = ARGV[1], tonumber(ARGV[2])
local function live(e) return struct.unpack('>I8', e, 9) > now end
for _, key in ipairs(KEYS) do
  local stored, kept = redis.call('GET', key) or '', ''
  for at = 1, #stored, 16 do
    local other = stored:sub(at, at + 15)
    if other:sub(1, 8) ~= entry:sub(1, 8) and live(other) then kept = kept .. other end
  end
  if live(entry) then kept = kept .. entry end
  if kept == '' then redis.call('DEL', key) else redis.call('SET', key, kept, 'EX', ARGV[3]) end
end
return 0`

// Attend implements Store.
func (r *redisStore) Attend(ctx context.Context, keys []Key, entry string, now time.Time) error {
	return r.runOn(ctx, r.attendScript, keys, entry, now.UnixMilli(), int(onlineKeyLifetime.Seconds()))
}
