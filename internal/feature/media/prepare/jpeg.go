package prepare

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"math"
	"slices"
)

// The JPEG markers, each of which follows a byte 0xff.
const (
	baselineFrame              = 0xc0
	extendedFrame              = 0xc1
	progressiveFrame           = 0xc2
	huffmanTables              = 0xc4
	arithmeticFrame            = 0xc9
	arithmeticProgressiveFrame = 0xca
	arithmeticTables           = 0xcc
	lastFrame                  = 0xcf
	firstRestart               = 0xd0
	lastRestart                = 0xd7
	startOfImage               = 0xd8
	endOfImage                 = 0xd9
	startOfScan                = 0xda
	quantization               = 0xdb
	restartInterval            = 0xdd
	jfifSegment                = 0xe0
	exifSegment                = 0xe1
	profileSegment             = 0xe2
	adobeSegment               = 0xee
	lastApplication            = 0xef
	jpegLSFrame                = 0xf7
	comment                    = 0xfe
)

// mostScans limits decoding time: even a scan of a few bytes makes the decoder walk the whole image.
// Encoders write about ten.
const mostScans = 64

func stripJPEG(w io.Writer, source *io.SectionReader) (layout, error) {
	j := jpegSieve{sieve: newSieve(w, source), layout: layout{decode: jpeg.Decode}}
	j.conversion = &conversion{what: "JPEGs of this size or encoding"}
	j.keep(2)
	for marker := j.nextMarker(false); j.err == nil && marker != endOfImage; marker = j.nextMarker(marker == startOfScan) {
		if j.isWhole() {
			j.mayHaveTrailer = !j.reachesEnd(marker)
			break
		}
		j.segment(marker, j.readSegment())
	}
	if j.isWhole() && (errors.Is(j.err, io.EOF) || errors.Is(j.err, io.ErrUnexpectedEOF) || errors.Is(j.err, errMalformed)) {
		// Only decoding tells whether the last scan is complete.
		j.mayHaveTrailer, j.err = true, nil
	}
	j.write(0xff, endOfImage)
	if j.scans == 0 || len(j.missing) == 0 {
		j.fail(errMalformed)
	}
	if !j.hasTables { // Webcams leave out the standard ones, which libjpeg knows.
		j.decode = nil
	}
	isCMYK := len(j.missing) == 4
	if len(j.profile) > 0 {
		j.conversion.profile, j.conversion.optional = map[int]string{3: "srgb", 4: "cmyk"}[len(j.missing)], isCMYK
	}
	j.profile = rgbProfile(j.profile)
	if len(j.missing) != 3 {
		j.profile = nil
	}
	if j.isRGB || isCMYK {
		j.bytesPerPixel, j.turnsInPlanes = j.bytesPerPixel+4, false
	}
	return j.layout, j.err
}

type jpegSieve struct {
	*sieve
	layout
	// missing has a bit for each of a component's 64 coefficients that no scan has completed yet.
	missing                       map[byte]uint64
	scans                         int
	samplesPerPixel               float64
	progressive, isRGB, hasTables bool
}

// isWhole reports whether the scans so far describe the whole image, so that no more can belong to it.
func (j *jpegSieve) isWhole() bool {
	for _, bits := range j.missing {
		if bits != 0 {
			return false
		}
	}
	return len(j.missing) > 0
}

// reachesEnd skips the metadata after the last scan, and reports whether the end marker follows. If it does not,
// the marker was part of a trailer.
func (j *jpegSieve) reachesEnd(marker byte) bool {
	for j.err == nil && (marker >= jfifSegment && marker <= lastApplication || marker == comment) {
		j.readSegment()
		if j.byte() != 0xff {
			return false
		}
		marker = j.byte()
	}
	return marker == endOfImage
}

func (j *jpegSieve) readSegment() []byte {
	size := int(binary.BigEndian.Uint16(j.read(2))) - 2
	if size < 0 {
		j.fail(errMalformed)
	}
	return j.read(max(size, 0))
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
	case j.err != nil:
	case marker == huffmanTables:
		j.hasTables = true
	case marker == restartInterval:
		j.hasRestarts = true
	case marker == arithmeticTables, marker == quantization:
	case marker >= baselineFrame && marker <= lastFrame, marker == jpegLSFrame:
		j.frame(marker, body)
	case marker == startOfScan:
		j.scan(body)
	case is(jfifSegment, "JFIF\x00") && len(body) >= 14:
		body = append(body[:12], 0, 0) // Its thumbnail may show what was cropped away.
	case is(adobeSegment, "Adobe") && len(body) >= 12:
		body, j.isRGB = body[:12], j.isRGB || body[11] == 0
	case is(profileSegment, profileHeader):
		if start := len(profileHeader) + 2; len(j.profile) <= largestProfile && len(body) > start {
			j.profile = append(j.profile, body[start:]...)
		}
	case is(exifSegment, exifHeader) && j.orientation.isUpright():
		j.orientation = readOrientation(body)
		return
	default:
		return
	}
	j.write(jpegSegment(marker, body)...)
}

func (j *jpegSieve) frame(marker byte, header []byte) {
	if j.missing != nil || len(header) < 9 || len(header) != 6+3*int(header[5]) {
		j.fail(errMalformed)
		return
	}
	switch marker {
	case baselineFrame, extendedFrame, progressiveFrame:
	case arithmeticFrame, arithmeticProgressiveFrame:
		j.decode = nil
	default:
		j.fail(unsupported("file is a lossless or hierarchical JPEG, which cannot be decoded.", nil))
	}
	height, width := int(binary.BigEndian.Uint16(header[1:])), int(binary.BigEndian.Uint16(header[3:]))
	if header[0] != 8 {
		j.fail(unsupported("file is a JPEG of more than 8 bits a channel, which cannot be decoded.", nil))
	} else if height == 0 {
		j.fail(unsupported("file is a JPEG that gives its height after its data, which cannot be decoded.", nil))
	}
	j.fail(checkPixels(int64(width), int64(height)))
	j.canvas, j.progressive = image.Rect(0, 0, width, height), marker == progressiveFrame || marker == arithmeticProgressiveFrame
	j.isRGB = j.isRGB || header[6] == 'R'
	j.components(header[6:])
}

// components reads each component's name and sampling factors, which decide the memory that decoding takes.
func (j *jpegSieve) components(list []byte) {
	j.missing = map[byte]uint64{}
	samples, mostAcross, mostDown := 0, 1, 1
	for component := range slices.Chunk(list, 3) {
		across, down := int(component[1]>>4), int(component[1]&15)
		j.missing[component[0]] = math.MaxUint64
		samples, mostAcross, mostDown = samples+across*down, max(mostAcross, across), max(mostDown, down)
	}
	if len(j.missing) != len(list)/3 {
		j.fail(errMalformed)
	}
	j.samplesPerPixel = float64(samples) / float64(mostAcross*mostDown)
	j.bytesPerPixel = float64(len(j.missing))
	if len(j.missing) == 3 && list[4] == 0x11 && list[7] == 0x11 {
		j.bytesPerPixel, j.turnsInPlanes = j.samplesPerPixel, list[1] == 0x11 || list[1] == 0x22
	}
	if j.progressive {
		j.bytesPerPixel *= 5 // Each sample also has a coefficient of four bytes.
	}
}

// scan notes which coefficients a scan completes.
func (j *jpegSieve) scan(header []byte) {
	j.scans++
	if len(j.missing) == 0 || len(header) < 6 || len(header) != 4+2*int(header[0]) {
		j.fail(errMalformed)
		return
	}
	if j.scans > mostScans {
		j.fail(unsupported("file is a JPEG of more than 64 scans, which would take too long to decode.", nil))
	}
	components, selection := header[1:len(header)-3], header[len(header)-3:]
	if !j.progressive {
		// Samsung's cameras leave these zero. libjpeg would warn of that, and it gives only its first warning.
		copy(selection, []byte{0, 63, 0})
	}
	if j.progressive || int(header[0]) < len(j.missing) {
		j.conversion.bytesPerPixel = 2 * j.samplesPerPixel // libjpeg keeps every coefficient until the last scan.
	}
	first, last, bitsLeft := selection[0], min(selection[1], 63), selection[2]&15
	for component := range slices.Chunk(components, 2) {
		if _, known := j.missing[component[0]]; known && bitsLeft == 0 {
			j.missing[component[0]] &^= math.MaxUint64 << first & (math.MaxUint64 >> (63 - last))
		}
	}
}

func jpegSegment(marker byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...) //nolint:gosec // The body's length was read from a 16-bit field.
}
