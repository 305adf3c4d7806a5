package prepare

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
)

// The JPEG markers, each of which follows a byte 0xff.
const (
	baselineFrame    = 0xc0
	extendedFrame    = 0xc1
	progressiveFrame = 0xc2
	huffmanTables    = 0xc4
	firstRestart     = 0xd0
	lastRestart      = 0xd7
	startOfImage     = 0xd8
	endOfImage       = 0xd9
	startOfScan      = 0xda
	quantization     = 0xdb
	restartInterval  = 0xdd
	jfifSegment      = 0xe0
	exifSegment      = 0xe1
	profileSegment   = 0xe2
	adobeSegment     = 0xee
)

const (
	// mostScans limits decoding time: even a scan of a few bytes makes the decoder walk the whole image.
	// Encoders write about ten.
	mostScans      = 64
	largestProfile = 1 << 20
)

func stripJPEG(w io.Writer, source *io.SectionReader) (layout, error) {
	j := jpegSieve{sieve: newSieve(w, source), layout: layout{decode: jpeg.Decode}}
	j.keep(2)
	for marker := j.nextMarker(false); j.err == nil && marker != endOfImage; marker = j.nextMarker(marker == startOfScan) {
		length := j.read(2)
		size := int(binary.BigEndian.Uint16(length)) - 2
		if size < 0 {
			j.fail(errMalformed)
			break
		}
		j.segment(marker, j.read(size))
	}
	j.write(0xff, endOfImage)
	if j.scans == 0 || j.components == 0 {
		j.fail(errMalformed)
	}
	if j.components != 3 || len(j.profile) > largestProfile {
		j.profile = nil
	}
	if j.isRGB || j.components == 4 {
		j.bytesPerPixel, j.turnsInPlanes = j.bytesPerPixel+4, false
	}
	return j.layout, j.err
}

type jpegSieve struct {
	*sieve
	layout
	scans, components int
	isRGB             bool
}

// nextMarker returns the next marker. If inScan is set, the bytes before it are image data and are copied.
func (j *jpegSieve) nextMarker(inScan bool) byte {
	for j.err == nil {
		data, err := j.r.ReadSlice(0xff)
		if inScan {
			j.write(bytes.TrimSuffix(data, []byte{0xff})...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		j.fail(err)
		marker := j.byte()
		for marker == 0xff {
			marker = j.byte()
		}
		if marker != 0 && (marker < firstRestart || marker > lastRestart) {
			return marker
		}
		if inScan {
			j.write(0xff, marker)
		}
	}
	return 0
}

func (j *jpegSieve) segment(marker byte, body []byte) {
	is := func(m byte, prefix string) bool { return marker == m && bytes.HasPrefix(body, []byte(prefix)) }
	switch {
	case marker == baselineFrame, marker == extendedFrame, marker == progressiveFrame:
		j.frame(body, marker == progressiveFrame)
	case marker == startOfScan:
		j.scans++
		if j.scans > mostScans {
			j.fail(errMalformed)
		}
	case marker == huffmanTables, marker == quantization, marker == restartInterval:
	case is(jfifSegment, "JFIF\x00") && len(body) >= 14:
		body = append(body[:12], 0, 0) // Its thumbnail may show what was cropped away.
	case is(adobeSegment, "Adobe") && len(body) >= 12:
		body, j.isRGB = body[:12], j.isRGB || body[11] == 0
	case is(profileSegment, "ICC_PROFILE\x00"):
		if len(j.profile) <= largestProfile {
			j.profile = append(j.profile, jpegSegment(marker, body)...)
		}
	case is(exifSegment, exifHeader) && j.orientation.isUpright():
		j.orientation = readOrientation(body)
		return
	default:
		return
	}
	j.write(jpegSegment(marker, body)...)
}

func (j *jpegSieve) frame(header []byte, progressive bool) {
	if j.components != 0 || len(header) < 9 || len(header) != 6+3*int(header[5]) {
		j.fail(errMalformed)
		return
	}
	height, width := int(binary.BigEndian.Uint16(header[1:])), int(binary.BigEndian.Uint16(header[3:]))
	j.fail(checkPixels(int64(width), int64(height)))
	j.canvas, j.components = image.Rect(0, 0, width, height), int(header[5])
	j.bytesPerPixel, j.isRGB = float64(j.components), j.isRGB || header[6] == 'R'
	if j.components == 3 && header[10] == 0x11 && header[13] == 0x11 {
		j.turnsInPlanes = header[7] == 0x11 || header[7] == 0x22
		if header[7] == 0x22 {
			j.bytesPerPixel = 1.5
		}
	}
	if progressive {
		j.bytesPerPixel *= 5 // Each sample also has a coefficient of four bytes.
	}
}

func jpegSegment(marker byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...) //nolint:gosec // The body's length was read from a 16-bit field.
}
