package model

import (
	"maps"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

const maxCustomBytes, maxCustomLevels = 16 << 10, 10

// custom is an app's own JSON object. Its numbers are kept as text, so that none is rounded. It is
// never changed in place, because a report keeps the one that it saw.
type custom map[string]any

func customOf(input gjson.Result) custom { return decode(input.Get("custom").Raw) }

// shown is the value of a `custom` field.
func (c custom) shown() value { return unless(c == nil, c) }

func (c custom) String() string { return encode(c) }

// merged returns the object after an update with that input.
func (c custom) merged(input gjson.Result) custom {
	if given := input.Get("custom"); !given.Exists() {
		return c
	} else if given.Type == gjson.Null {
		return nil
	}
	result := custom{}
	maps.Copy(result, c)
	for name, member := range customOf(input) {
		result[name] = member
		if member == nil {
			delete(result, name)
		}
	}
	if c == nil && len(result) == 0 {
		return nil
	}
	return result
}

// refusesCustom returns the refusal that an input gets for its custom data, or nil.
func refusesCustom(input gjson.Result) value {
	given := input.Get("custom")
	if given.Type != gjson.Null && !given.IsObject() {
		return badInput
	}
	return unless(len(given.Raw) <= maxCustomBytes && levels(given) <= maxCustomLevels, limitExceeded)
}

func levels(of gjson.Result) (deepest int) {
	if of.Type != gjson.JSON {
		return 0
	}
	of.ForEach(func(_, member gjson.Result) bool {
		deepest = max(deepest, levels(member))
		return true
	})
	return deepest + 1
}

func nested(levels int) value {
	if levels == 0 {
		return true
	}
	return kit.Vars{"in": nested(levels - 1)}
}

// anyCustom returns null or an object. The objects share a few keys, so that updates overlap.
func (r *run) anyCustom() value {
	if r.chance(10) {
		return nil
	}
	members := kit.Vars{}
	for _, name := range some(r, []string{"pace", "Pace", "路线"}) {
		members[name] = pick(r, []value{
			nil, nil, false, 2.5, int64(math.MaxInt64), int64(-1<<53 - 1), nested(maxCustomLevels - 1),
			[]value{1, nil, "<é\u2028😀>"}, kit.Vars{"left": nil, r.text(): kit.Vars{}},
			"@" + pick(r, r.activeUsers()).handle + " #" + r.anyTopic(), // These are no mention and no topic.
		})
	}
	return members
}

func (r *run) invalidCustom() value {
	return pick(r, []value{[]value{1}, "text", nested(maxCustomLevels + 1), kit.Vars{"long": strings.Repeat("x", maxCustomBytes)}})
}

// maybeCustom sometimes adds custom data to the input of a post, comment or message. The data may
// then be all that it says.
func (r *run) maybeCustom(input kit.Vars) {
	if r.chance(25) {
		input["custom"] = r.anyCustom()
		if r.chance(30) {
			delete(input, "text")
		}
	}
}

func (r *run) drawCustomProfile(s *scene) request {
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return len(u.custom) > 0 })
	s.other = s.actor
	return r.by(s.actor, updateProfile, kit.Vars{"input": kit.Vars{"custom": pick(r, []value{r.anyCustom(), r.anyCustom(), r.anyCustom(), r.invalidCustom()})}})
}
