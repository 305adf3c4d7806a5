package prepare

import (
	"encoding/binary"
	"image"
	"image/gif"
	"io"
)

// The blocks of a GIF, and the labels of its extensions.
const (
	gifExtension   = 0x21
	gifFrame       = 0x2c
	gifTrailer     = 0x3b
	gifTiming      = 0xf9
	gifApplication = 0xff
)

func stripGIF(w io.Writer, source *io.SectionReader) (layout, error) {
	s := newSieve(w, source)
	header := s.keep(13)
	// An interlaced frame is copied once.
	l := layout{canvas: image.Rectangle{Max: gifPoint(header[6:])}, bytesPerPixel: 2, decode: gif.Decode}
	s.fail(checkPixels(int64(l.canvas.Dx()), int64(l.canvas.Dy())))
	keepPalette(s, header[10])
	for s.err == nil {
		block := s.byte()
		switch block {
		case gifExtension:
			stripExtension(s)
		case gifFrame:
			s.write(block)
			frame := s.keep(9)
			if corner := gifPoint(frame).Add(gifPoint(frame[4:])); corner.X > l.canvas.Dx() || corner.Y > l.canvas.Dy() {
				s.fail(errMalformed)
			}
			keepPalette(s, frame[8])
			s.keep(1)
			for size := s.keep(1)[0]; size != 0; size = s.keep(1)[0] {
				s.keep(int(size))
			}
		case gifTrailer:
			s.write(block)
			return l, s.err
		default:
			s.fail(errMalformed)
		}
	}
	return l, s.err
}

// stripExtension reads one extension. It rebuilds the two that an animation needs (timing and looping), so
// that they carry no extra data, and drops all others.
func stripExtension(s *sieve) {
	label := s.byte()
	var blocks [][]byte
	for size := s.byte(); size != 0; size = s.byte() {
		block := s.read(int(size))
		if len(blocks) < 2 {
			blocks = append(blocks, block)
		}
	}
	switch {
	case label == gifTiming && len(blocks) > 0 && len(blocks[0]) == 4:
		s.write(gifExtension, label, 4)
		s.write(append(blocks[0], 0)...)
	case label == gifApplication && len(blocks) == 2 && string(blocks[0]) == "NETSCAPE2.0" && len(blocks[1]) == 3:
		s.write(gifExtension, label, 11)
		s.write(append(blocks[0], 3)...)
		s.write(append(blocks[1], 0)...)
	}
}

func keepPalette(s *sieve, flags byte) {
	if present := flags&0x80 != 0; present {
		s.keep(3 << (flags&7 + 1))
	}
}

func gifPoint(b []byte) image.Point {
	return image.Pt(int(binary.LittleEndian.Uint16(b)), int(binary.LittleEndian.Uint16(b[2:])))
}
