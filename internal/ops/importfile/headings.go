package importfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/slice"
)

// ignore is the target of a --map that drops a column.
const ignore = "ignore"

// sectionHeading matches the keys of the headings under which forums name a post's place.
var sectionHeading = regexp.MustCompile(`^(sub)?(forum|board|category|section|channel|space|room|team)(id|name|slug)?$`)

// matcher matches the headings of one file to columns, and remembers what the user has to be told about them.
type matcher struct {
	columns columns
	// mapped maps the key of a heading to the name of a column, or to ignore.
	mapped map[string]string
	// unused holds the entries of Options.Map that no heading has matched yet, by the same key.
	unused   map[string]string
	hasMedia bool
	// expected is a word that is no cause for alarm in this kind of file.
	expected string
	// judged holds the results of isAlarming, since JSON Lines repeats its names in every row.
	judged map[string]bool

	// guardsSections is Options.HasClosedCommunities, and sections are the unknown headings that it refuses.
	guardsSections bool

	unknown, renamed, withoutMedia, alarming, sections, passwords shortList
}

func newMatcher(cs columns, options Options) (*matcher, error) {
	m := &matcher{
		columns: cs, mapped: map[string]string{}, unused: map[string]string{}, hasMedia: options.HasMedia, judged: map[string]bool{},
		guardsSections: options.HasClosedCommunities,
	}
	for _, entry := range options.Map {
		at := strings.LastIndex(entry, "=")
		if at < 0 || headingKey(entry[:at]) == "" {
			return nil, fmt.Errorf("--map takes THEIRS=OURS, such as body=text, not %s", quote(entry))
		}
		theirs, ours := headingKey(entry[:at]), headingKey(entry[at+1:])
		if _, repeated := m.mapped[theirs]; repeated {
			return nil, fmt.Errorf("--map names the column %s twice", quote(entry[:at]))
		}
		switch i := slices.IndexFunc(cs, func(c column) bool { return slices.Contains(c.keys, ours) }); {
		case ours == ignore || ours == "":
			m.mapped[theirs] = ignore
		case i < 0:
			return nil, fmt.Errorf("--map %s: this kind of file has no column %s; name one of %s, or %s",
				entry, quote(entry[at+1:]), strings.Join(cs.names(func(column) bool { return true }), ", "), ignore)
		default:
			m.mapped[theirs], m.unused[theirs] = cs[i].name, entry
		}
	}
	return m, nil
}

// bind finds the columns among the headings. --map comes first, then a column's names in their order.
func (m *matcher) bind(headings []string) *binding {
	b := &binding{headings: headings}
	keys := slice.Map(headings, headingKey)
	for _, c := range m.columns {
		positions := m.positionsOf(c, keys)
		switch {
		case c.needsMedia && !m.hasMedia:
			positions = nil
		case len(positions) == 0 && (c.required || m.restrictsWhenAbsent(c)):
			positions = []int{-1}
		case len(positions) > 1 && !c.guarded:
			b.twice, positions = c.name, positions[:1]
		}
		for _, position := range positions {
			b.columns, b.positions = append(b.columns, c), append(b.positions, position)
		}
	}
	return b
}

// restrictsWhenAbsent reports whether --map has made a column the opposite of a flag. Many programs leave a
// false value out of JSON, so a row that lacks "is_public" is not public.
func (m *matcher) restrictsWhenAbsent(c column) bool {
	return strings.HasPrefix(c.name, opposite) && slices.Contains(slices.Collect(maps.Values(m.mapped)), c.name)
}

func (m *matcher) positionsOf(c column, keys []string) (positions []int) {
	for position, key := range keys {
		if m.mapped[key] == c.name {
			positions = append(positions, position)
		}
	}
	for _, wanted := range c.keys {
		if len(positions) > 0 && !c.guarded {
			break
		}
		for position, key := range keys {
			if key == wanted && m.mapped[key] == "" {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

// adopt records that the file's rows are read with the binding.
func (m *matcher) adopt(b *binding) {
	for position, heading := range b.headings {
		key, name := headingKey(heading), quote(trim(heading))
		delete(m.unused, key)
		switch i := slices.Index(b.positions, position); {
		case i >= 0:
			if key != headingKey(b.columns[i].name) {
				m.renamed.add(name + " as " + b.columns[i].name)
			}
		case isBlank(heading) || m.mapped[key] == ignore || b.twice != "":
		case !m.hasMedia && m.namesFiles(key):
			m.withoutMedia.add(name)
		case key == "password" && m.columns.index("password_hash") >= 0:
			m.passwords.add(name)
		default:
			m.unknown.add(name)
			if m.isAlarming(heading) {
				m.alarming.add(trim(heading))
			}
			if m.guardsSections && sectionHeading.MatchString(key) {
				m.sections.add(trim(heading))
			}
		}
	}
}

func (m *matcher) namesFiles(key string) bool {
	return slices.ContainsFunc(m.columns, func(c column) bool { return c.needsMedia && len(m.positionsOf(c, []string{key})) > 0 })
}

// isAlarming reports whether an unknown heading suggests that some rows are not for everyone.
func (m *matcher) isAlarming(heading string) bool {
	const mostRemembered = 1000
	alarming, judged := m.judged[heading]
	if !judged {
		alarming = suggestsRestriction(heading, m.expected)
		if len(m.judged) < mostRemembered {
			m.judged[heading] = alarming
		}
	}
	return alarming
}

// refusal returns an error if reading the file as it is matched could show more than the file means to.
func (m *matcher) refusal() error {
	if len(m.unused) > 0 {
		return fmt.Errorf("--map %s: the file has no such column", slices.Min(slices.Collect(maps.Values(m.unused))))
	}
	if len(m.alarming) > 0 {
		return restrictionError(m.alarming, m.columns)
	}
	if len(m.sections) > 0 {
		return fmt.Errorf("the column %s may say which community a post is in, and without it the posts of a closed one would become public; "+
			"give --map %[1]s=community_id or --map %[1]s=ignore", m.sections[0])
	}
	return nil
}

// withMediaAdvice adds to a refusal that the file's files were not read, since a row may have nothing else.
func (m *matcher) withMediaAdvice(refusal error) error {
	if len(m.withoutMedia) == 0 {
		return refusal
	}
	return fmt.Errorf("%w; %s is read only with --media FOLDER", refusal, m.withoutMedia[0])
}

// notes calls the headings what: columns, or fields.
func (m *matcher) notes(what string) []string {
	return slices.Concat(m.renamed.note(what+" read"), m.unknown.note("unknown "+what+" ignored"),
		m.withoutMedia.note("no files imported, since --media FOLDER is not given; "+what+" ignored"),
		m.passwords.note("Kith imports no plain passwords; for bcrypt or argon2id hashes, give --map password=password_hash; "+what+" ignored"))
}

// shortList keeps the first few distinct items.
type shortList []string

func (l *shortList) add(item string) {
	const most = 20
	if len(*l) < most && !slices.Contains(*l, item) {
		*l = append(*l, item)
	}
}

func (l *shortList) note(title string) []string {
	if len(*l) == 0 {
		return nil
	}
	return []string{title + ": " + strings.Join(*l, ", ")}
}
