-- The Redis version of ring.go, which describes the layout. Offsets count from 0.
--
-- Redis hashes every byte of a string that enters Lua, so a push reads only the
-- few that it needs. Lua's numbers would round an id, and its strings compare by
-- the server's locale, so an id is compared as two numbers of 32 bits.
local NEXT, FLOOR, HEADER, ENTRY = 16, 18, 26, 16
local NONE = string.rep('\0', 8)

local function higher(a, b)
  local a_high, a_low = struct.unpack('>I4I4', a)
  local b_high, b_low = struct.unpack('>I4I4', b)
  return (a_high > b_high or a_high == b_high and a_low > b_low) and a or b
end

-- Redis would format a number as a double, which costs more than the command.
local offsets = setmetatable({}, {__index = function(known, offset)
  known[offset] = string.format('%d', offset)
  return known[offset]
end})

local function push(key, entry)
  local header = redis.call('GETRANGE', key, '16', '25')
  if header == '' then return end
  local at, floor = struct.unpack('>I2c8', header)
  -- A byte more than the slot, to learn whether it is the last.
  local slot = redis.call('GETRANGE', key, offsets[at], offsets[at + ENTRY])
  redis.call('SETRANGE', key, offsets[at], entry)
  redis.call('SETRANGE', key, '16', struct.pack('>I2c8', #slot > ENTRY and at + ENTRY or HEADER, higher(floor, slot)))
end

local function finish(key, tag, ring, seconds)
  local draft = redis.call('GET', key)
  if not draft or draft:sub(1, NEXT) ~= tag then return end
  redis.call('SET', key, ring, 'EX', seconds)
  redis.call('SETRANGE', key, FLOOR, higher(ring:sub(FLOOR + 1, HEADER), draft:sub(FLOOR + 1, HEADER)))
  for at = HEADER, #draft - 1, ENTRY do
    if draft:sub(at + 1, at + 8) == NONE then break end
    push(key, draft:sub(at + 1, at + ENTRY))
  end
end

if ARGV[1] == 'push' then
  for _, key in ipairs(KEYS) do push(key, ARGV[2]) end
else
  finish(KEYS[1], ARGV[2], ARGV[3], ARGV[4])
end
return 0
