package prepare

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

// mostChunks bounds the memory that a WebP's structure takes.
const mostChunks = 50_000

// chunk is a piece of a WebP file: fixed fields, which may be edited, and then
// either further chunks or bytes that stay in the source.
type chunk struct {
	name     string
	fields   []byte
	children []chunk
	body     *io.SectionReader
}

// chunkReader counts the chunks of one file.
type chunkReader struct{ count int }

// read returns the chunks that fill source and have one of the names.
func (r *chunkReader) read(source *io.SectionReader, names ...string) ([]chunk, error) {
	var chunks []chunk
	for at := int64(0); at < source.Size(); {
		var head [8]byte
		if _, err := source.ReadAt(head[:], at); err != nil {
			return nil, err
		}
		size := int64(binary.LittleEndian.Uint32(head[4:]))
		r.count++
		if r.count > mostChunks || at+8+size > source.Size() {
			return nil, errMalformed
		}
		if c := (chunk{name: string(head[:4]), body: io.NewSectionReader(source, at+8, size)}); slices.Contains(names, c.name) {
			if err := r.open(&c); err != nil {
				return nil, err
			}
			chunks = append(chunks, c)
		}
		at += 8 + size + size%2
	}
	return chunks, nil
}

// open splits the body of a chunk that has fixed fields.
func (r *chunkReader) open(c *chunk) (err error) {
	size := map[string]int64{"RIFF": 4, "VP8X": 10, "ANIM": 6, "ANMF": 16}[c.name]
	if size == 0 {
		return nil
	}
	c.fields = make([]byte, size)
	if _, err := c.body.ReadAt(c.fields, 0); err != nil {
		return err
	}
	switch rest := io.NewSectionReader(c.body, size, c.body.Size()-size); c.name {
	case "RIFF":
		c.children, err = r.read(rest, "VP8X", "ICCP", "ANIM", "ANMF", "ALPH", "VP8 ", "VP8L", "EXIF")
	case "ANMF":
		c.children, err = r.read(rest, "ALPH", "VP8 ", "VP8L")
	}
	c.body = nil
	return err
}

func (c chunk) child(name string) (chunk, bool) {
	if i := slices.IndexFunc(c.children, func(child chunk) bool { return child.name == name }); i >= 0 {
		return c.children[i], true
	}
	return chunk{}, false
}

// encoded returns the chunk's bytes, and how many there are.
func (c chunk) encoded() (io.Reader, int64) {
	parts, size := []io.Reader{nil, bytes.NewReader(c.fields)}, int64(len(c.fields))
	for _, child := range c.children {
		r, n := child.encoded()
		parts, size = append(parts, r), size+n
	}
	if c.body != nil {
		parts, size = append(parts, io.NewSectionReader(c.body, 0, c.body.Size())), size+c.body.Size()
	}
	parts[0] = bytes.NewReader(binary.LittleEndian.AppendUint32([]byte(c.name), uint32(size))) //nolint:gosec // The chunk is no larger than the 32-bit size that it was read with.
	return io.MultiReader(append(parts, bytes.NewReader(make([]byte, size%2)))...), 8 + size + size%2
}
