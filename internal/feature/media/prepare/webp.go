package prepare

import (
	"encoding/binary"
	"image"
	"io"
	"slices"

	"golang.org/x/image/webp"
)

// The flags of a VP8X chunk.
const (
	webpAnimated = 1 << 1
	webpAlpha    = 1 << 4
	webpProfile  = 1 << 5
)

func stripWebP(w io.Writer, source *io.SectionReader) (l layout, err error) {
	var head [8]byte
	if _, err := source.ReadAt(head[:], 0); err != nil {
		return l, err
	}
	size := int64(binary.LittleEndian.Uint32(head[4:]))
	if 8+size > source.Size() {
		return l, errMalformed
	}
	file := chunk{name: "RIFF", body: io.NewSectionReader(source, 8, size)}
	if err := new(chunkReader).open(&file); err != nil {
		return l, err
	}
	if exif, ok := file.child("EXIF"); ok {
		content, err := io.ReadAll(io.LimitReader(exif.body, longestExif))
		if err != nil {
			return l, err
		}
		l.orientation = readOrientation(content)
	}
	if icc, ok := file.child("ICCP"); ok {
		profile, err := io.ReadAll(io.NewSectionReader(icc.body, 0, largestProfile+1))
		if err != nil {
			return l, err
		}
		l.profile = rgbProfile(profile)
	}
	file.children = slices.DeleteFunc(file.children, func(c chunk) bool { return c.name == "EXIF" })
	if err := l.readWebP(file); err != nil {
		return l, err
	}
	stripped, _ := file.encoded()
	_, err = io.Copy(w, stripped)
	return l, err
}

// readWebP fills the layout from the file's chunks. It also clears the flags that announce metadata.
func (l *layout) readWebP(file chunk) error {
	frame, offset := file, image.Point{}
	header, extended := file.child("VP8X")
	if extended {
		header.fields[0] &= webpAnimated | webpAlpha | webpProfile
		l.canvas.Max = webpPoint(header.fields[4:]).Add(image.Pt(1, 1))
		if err := checkPixels(int64(l.canvas.Dx()), int64(l.canvas.Dy())); err != nil {
			return err
		}
		l.animated = header.fields[0]&webpAnimated != 0
		if l.animated {
			var found bool
			frame, found = file.child("ANMF")
			if !found {
				return errMalformed
			}
			offset = webpPoint(frame.fields).Mul(2)
		}
	}
	bitstream, lossy := frame.child("VP8 ")
	if !lossy {
		bitstream, l.lossless = frame.child("VP8L")
	}
	config, err := webp.DecodeConfig(stillWebP(bitstream))
	if err != nil {
		return err
	}
	bounds := image.Rect(0, 0, config.Width, config.Height)
	if !extended {
		l.canvas = bounds
	}
	l.canvas = l.canvas.Sub(offset)
	if !bounds.In(l.canvas) || !l.animated && bounds != l.canvas {
		return errMalformed
	}

	// The decoder does not support animations, so it gets the first frame as a file of its own.
	still := []chunk{bitstream}
	l.bytesPerPixel = 8
	if alpha, ok := frame.child("ALPH"); ok && lossy {
		fields := binary.LittleEndian.AppendUint64([]byte{webpAlpha, 0, 0, 0}, uint64(config.Width-1)|uint64(config.Height-1)<<24) //nolint:gosec // Each has 14 bits.
		still = []chunk{{name: "VP8X", fields: fields[:10]}, alpha, bitstream}
	} else if lossy {
		l.bytesPerPixel, l.turnsInPlanes = 2, true
	}
	l.decode = func(io.Reader) (image.Image, error) { return decodeWebP(stillWebP(still...)) }
	return checkPixels(int64(config.Width), int64(config.Height))
}

func stillWebP(chunks ...chunk) io.Reader {
	r, _ := chunk{name: "RIFF", fields: []byte("WEBP"), children: chunks}.encoded()
	return r
}

// decodeWebP decodes an image. The samples of a lossy WebP use the limited range of video, so it stretches
// them to the full range that image.YCbCr expects.
func decodeWebP(r io.Reader) (image.Image, error) {
	picture, err := webp.Decode(r)
	planes, _ := picture.(*image.YCbCr)
	if withAlpha, ok := picture.(*image.NYCbCrA); ok {
		planes = &withAlpha.YCbCr
	}
	if planes != nil {
		stretch(planes.Y, 16, 0, 219)
		stretch(planes.Cb, 128, 128, 224)
		stretch(planes.Cr, 128, 128, 224)
	}
	return picture, err
}

func stretch(samples []byte, from, to, span int) {
	var table [256]byte
	for i := range table {
		table[i] = byte(max(0, min(255, to+(i-from)*255/span))) //nolint:gosec // Clamped to a byte.
	}
	for i, sample := range samples {
		samples[i] = table[sample]
	}
}

func webpPoint(b []byte) image.Point {
	return image.Pt(int(b[0])|int(b[1])<<8|int(b[2])<<16, int(b[3])|int(b[4])<<8|int(b[5])<<16)
}
