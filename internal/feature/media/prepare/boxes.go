package prepare

// fields reads the big-endian fields of an ISO base media file, the container of HEIF. Past the end it
// returns zeros and sets short, so a parser has to check only in its loops.
type fields struct {
	rest  []byte
	short bool
}

// take returns the next n bytes without copying them.
func (f *fields) take(n int64) []byte {
	if n < 0 || n > int64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) number(bytes int64) (n int64) {
	for _, b := range f.take(bytes) {
		n = n<<8 | int64(b)
	}
	return n
}

// versionAndFlags reads the start of what the standard calls a full box.
func (f *fields) versionAndFlags() (version, flags int64) { return f.number(1), f.number(3) }

// box points into the bytes that it was read from, so changing its name changes them.
type box struct{ name, body []byte }

func (b box) is(name string) bool { return string(b.name) == name }

func (b box) fields() *fields { return &fields{rest: b.body} }

// header reads the start of a box. A box whose size is zero runs to the end, and has left bytes with its header.
func (f *fields) header(left int64) (name []byte, bodySize int64) {
	before := len(f.rest)
	size, name := f.number(4), f.take(4)
	switch size {
	case 0:
		size = left
	case 1:
		size = f.number(8)
	}
	return name, size - int64(before-len(f.rest))
}

// boxes reads boxes up to the end, or up to the first that is malformed.
func (f *fields) boxes() (all []box) {
	for len(f.rest) > 0 {
		name, size := f.header(int64(len(f.rest)))
		if body := f.take(size); !f.short {
			all = append(all, box{name, body})
		}
	}
	return all
}

// find returns the first box of that name, or an empty one.
func find(boxes []box, name string) box {
	for _, b := range boxes {
		if b.is(name) {
			return b
		}
	}
	return box{}
}
