package cache

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/id"
)

// An Online key lists the servers that a user is connected to, each as 8 bytes of its
// name and 8 of when its word lapses, in Unix milliseconds. So a server that dies takes
// its users offline without anyone's doing.
const attendanceSize = 2 * id.Size

// Attend says that the users are connected to the server until then. A time that has
// come takes that back.
func (c *Cache) Attend(ctx context.Context, users []id.ID, server id.ID, now, until time.Time) error {
	return c.store.Attend(ctx, Online.OfEach(users), string(id.Pack([]id.ID{server, id.ID(until.UnixMilli())})), now)
}

// Attending returns the servers that each user is connected to. known is false while the
// store is out of reach.
func (c *Cache) Attending(ctx context.Context, users []id.ID, now time.Time) (servers [][]id.ID, known bool) {
	if len(users) == 0 || c.currentLease() == nil {
		return nil, len(users) == 0
	}
	values, err := c.store.Get(ctx, Online.OfEach(users))
	servers = make([][]id.ID, len(values))
	for n, value := range values {
		for entry := range attendances(value, now) {
			servers[n] = append(servers[n], id.Read(entry))
		}
	}
	return servers, err == nil
}

// Announce passes signals on that need not outlast an outage.
func (c *Cache) Announce(ctx context.Context, signals Change) error {
	return c.store.Deliver(ctx, signals)
}

func lapseOf(entry string) time.Time { return time.UnixMilli(int64(id.Read(entry[id.Size:]))) }

func attendances(value string, now time.Time) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; len(value) >= attendanceSize; value = value[attendanceSize:] {
			if lapseOf(value).After(now) && !yield(value[:attendanceSize]) {
				return
			}
		}
	}
}

// attendanceLifetime is longer than any server's word.
const attendanceLifetime = 2 * time.Minute

// Attend implements Store.
func (m *Memory) Attend(_ context.Context, keys []Key, entry string, now time.Time) error {
	for _, key := range keys {
		m.update(key, func(current expiring) expiring {
			others := slices.DeleteFunc(slices.Collect(attendances(current.value, now)), func(e string) bool { return id.Read(e) == id.Read(entry) })
			return expiring{strings.Join(slices.AppendSeq(others, attendances(entry, now)), ""), time.Now().Add(attendanceLifetime)}
		})
	}
	return nil
}

// attendLua is the twin of Memory.Attend. Unix milliseconds fit Lua's numbers.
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
	return r.runOn(ctx, r.attendScript, keys, entry, now.UnixMilli(), int(attendanceLifetime.Seconds()))
}
