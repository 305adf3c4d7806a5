-- The layout is described in inbox.go. Positions here count from 1.
local MORE, HEADER, ENTRY = 17, 17, 16

-- with_entry is the twin of withEntry. Lua compares strings by the server's
-- locale, so an id is compared as two numbers of 32 bits.
local function with_entry(inbox, entry, capacity)
  local high, low = struct.unpack('>I4I4', entry)
  local at = HEADER + 1
  while at <= #inbox do
    local other_high, other_low = struct.unpack('>I4I4', inbox, at)
    if other_high == high and other_low == low then return inbox end
    if other_high < high or other_high == high and other_low < low then break end
    at = at + ENTRY
  end
  if at > #inbox and inbox:byte(MORE) == 1 then return inbox end

  local room = HEADER + capacity * ENTRY
  if #inbox + ENTRY <= room then
    return inbox:sub(1, at - 1) .. entry .. inbox:sub(at)
  elseif at > room then
    return inbox:sub(1, MORE - 1) .. '\1' .. inbox:sub(HEADER + 1, room)
  end
  return inbox:sub(1, MORE - 1) .. '\1' .. inbox:sub(HEADER + 1, at - 1) .. entry .. inbox:sub(at, room - ENTRY)
end

local function push(entry, capacity)
  for _, key in ipairs(KEYS) do
    local inbox = redis.call('GET', key)
    if inbox then redis.call('SET', key, with_entry(inbox, entry, capacity), 'KEEPTTL') end
  end
end

local function finish(draft, inbox, capacity, seconds)
  local pushed = redis.call('GET', KEYS[1])
  if not pushed or pushed:sub(1, MORE - 1) ~= draft:sub(1, MORE - 1) then return end
  for at = HEADER + 1, #pushed, ENTRY do
    inbox = with_entry(inbox, pushed:sub(at, at + ENTRY - 1), capacity)
  end
  if pushed:byte(MORE) == 1 then
    inbox = inbox:sub(1, MORE - 1) .. '\1' .. inbox:sub(HEADER + 1, #pushed)
  end
  redis.call('SET', KEYS[1], inbox, 'EX', seconds)
end

if ARGV[1] == 'push' then
  push(ARGV[2], tonumber(ARGV[3]))
else
  finish(ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5])
end
return 0
