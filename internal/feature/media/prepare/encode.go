package prepare

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
)

const (
	profileHeader = "ICC_PROFILE\x00"
	// profilePerSegment is what a JPEG segment holds after its length, its header, its number and their count.
	profilePerSegment = 1<<16 - 1 - 2 - len(profileHeader) - 2
	// pngHeaderEnd is where the chunk after IHDR starts.
	pngHeaderEnd = pngSignatureSize + 8 + pngHeaderSize + pngChecksumSize
)

// encode writes a JPEG, or a PNG if the picture must stay lossless or may have transparency. profile is an
// ICC profile, or nil.
func encode(work *workspace, picture image.Image, lossless bool, quality int, profile []byte) (*Part, error) {
	if lossless || !isOpaque(picture) {
		return work.write("image/png", func(w io.Writer) error {
			return png.Encode(&inserting{w, pngHeaderEnd, pngProfile(profile)}, picture)
		})
	}
	return work.write("image/jpeg", func(w io.Writer) error {
		return jpeg.Encode(&inserting{w, 2, jpegProfile(profile)}, picture, &jpeg.Options{Quality: quality})
	})
}

func jpegProfile(profile []byte) (segments []byte) {
	pieces := slices.Collect(slices.Chunk(profile, profilePerSegment))
	for n, piece := range pieces {
		place := []byte{byte(n + 1), byte(len(pieces))} //nolint:gosec // largestProfile takes 17 segments.
		segments = append(segments, jpegSegment(profileSegment, slices.Concat([]byte(profileHeader), place, piece))...)
	}
	return segments
}

func pngProfile(profile []byte) []byte {
	if len(profile) == 0 {
		return nil
	}
	body := bytes.NewBufferString("ICC\x00\x00") // A name, and the method of compression.
	compressed := zlib.NewWriter(body)
	_, _ = compressed.Write(profile) // A buffer does not fail.
	_ = compressed.Close()
	return pngChunk("iCCP", body.Bytes())
}

func pngChunk(name string, body []byte) []byte {
	b := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), name+string(body)...) //nolint:gosec // At most largestProfile.
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b[4:]))
}

// inserting adds bytes to a stream at an offset.
type inserting struct {
	w      io.Writer
	offset int
	extra  []byte
}

func (s *inserting) Write(b []byte) (int, error) {
	if len(s.extra) == 0 || len(b) < s.offset {
		s.offset -= len(b)
		return s.w.Write(b)
	}
	_, err := s.w.Write(slices.Concat(b[:s.offset], s.extra, b[s.offset:]))
	s.extra = nil
	return len(b), err
}
