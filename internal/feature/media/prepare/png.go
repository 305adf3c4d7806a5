package prepare

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/png"
	"io"
)

const (
	pngSignatureSize = 8
	pngHeaderSize    = 13
	pngChecksumSize  = 4
)

func stripPNG(w io.Writer, source *io.SectionReader) (layout, error) {
	s, l := newSieve(w, source), layout{lossless: true, decode: png.Decode}
	s.keep(pngSignatureSize)
	hasProfile := false
	for name := ""; s.err == nil && name != "IEND"; {
		head := s.read(8)
		size := int64(binary.BigEndian.Uint32(head))
		name = string(head[4:])
		// The header comes first, and once.
		if (name == "IHDR") != l.canvas.Empty() || name == "IHDR" && size != pngHeaderSize || name == "IEND" && size != 0 {
			s.fail(errMalformed)
		}
		switch name {
		case "IHDR":
			s.write(head...)
			s.fail(l.readPNGHeader(s.keep(pngHeaderSize + pngChecksumSize)))
		case "PLTE", "tRNS", "IDAT", "IEND", "acTL", "fcTL", "fdAT", "cICP", "sRGB", "gAMA", "cHRM", "sBIT":
			l.animated = l.animated || name == "acTL"
			s.write(head...)
			s.pass(w, size+pngChecksumSize)
		case "iCCP":
			s.write(head...)
			start := s.keep(int(min(size, largestProfile)))
			if !hasProfile { // Inflating many would take long.
				l.profile, hasProfile = readPNGProfile(start), true
			}
			s.pass(w, size-int64(len(start))+pngChecksumSize)
		case "eXIf":
			exif := s.read(int(min(size, longestExif)))
			l.orientation = readOrientation(exif)
			s.pass(io.Discard, size-int64(len(exif))+pngChecksumSize)
		default:
			s.pass(io.Discard, size+pngChecksumSize)
		}
	}
	return l, s.err
}

// readPNGProfile ignores a damaged profile, as browsers do.
func readPNGProfile(chunk []byte) []byte {
	_, compressed, _ := bytes.Cut(chunk, []byte{0, 0}) // After its name and the method of compression.
	r, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	profile, err := io.ReadAll(io.LimitReader(r, largestProfile+1))
	if err != nil {
		return nil
	}
	return rgbProfile(profile)
}

func (l *layout) readPNGHeader(header []byte) error {
	const paletted = 3
	width, height := int64(binary.BigEndian.Uint32(header)), int64(binary.BigEndian.Uint32(header[4:]))
	l.canvas = image.Rect(0, 0, int(width), int(height))
	switch depth, colours := header[8], header[9]; {
	case colours == paletted:
		l.bytesPerPixel = 1
	case depth == 16:
		l.bytesPerPixel = 8
	default:
		l.bytesPerPixel = 4
	}
	if interlaced := header[12] != 0; interlaced {
		l.bytesPerPixel *= 2 // Each pass is decoded apart, then merged.
	}
	return checkPixels(width, height)
}
