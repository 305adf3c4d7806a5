package prepare

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
)

const (
	exifHeader     = "Exif\x00\x00"
	orientationTag = 0x0112
	// longestExif is how much is searched for the orientation, which comes early.
	longestExif = 64 << 10
)

// orientation is the steps that set an image upright: the flips, then the transposition.
type orientation struct{ flipX, flipY, transpose bool }

// exifOrientations is indexed by the value of the tag.
var exifOrientations = [...]orientation{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {transpose: true},
	6: {flipY: true, transpose: true},
	7: {flipX: true, flipY: true, transpose: true},
	8: {flipX: true, transpose: true},
}

// readOrientation treats damaged EXIF data as upright, as image viewers do.
func readOrientation(exif []byte) orientation {
	tiff := bytes.TrimPrefix(exif, []byte(exifHeader))
	if len(tiff) < 8 {
		return orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return orientation{}
	}
	entries := tiff[directory+2:]
	for left := order.Uint16(tiff[directory:]); left > 0 && len(entries) >= 12; left, entries = left-1, entries[12:] {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && value < len(exifOrientations) {
			return exifOrientations[value]
		}
	}
	return orientation{}
}

func (o orientation) isUpright() bool { return o == orientation{} }

// size returns the size of an image once it is upright.
func (o orientation) size(stored image.Point) image.Point {
	if o.transpose {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// apply returns an upright copy. A YCbCr photo stays in YCbCr, which usually takes well under half the memory
// of RGBA.
func (o orientation) apply(picture image.Image) image.Image {
	size := picture.Bounds().Size()
	upright := image.Rectangle{Max: o.size(size)}
	if photo, ok := picture.(*image.YCbCr); ok {
		if n := chromaSquare(photo.SubsampleRatio); n > 0 {
			out, chroma := image.NewYCbCr(upright, photo.SubsampleRatio), image.Pt(divideUp(size.X, n), divideUp(size.Y, n))
			o.move(out.Y, out.YStride, photo.Y, photo.YStride, size, 1)
			o.move(out.Cb, out.CStride, photo.Cb, photo.CStride, chroma, 1)
			o.move(out.Cr, out.CStride, photo.Cr, photo.CStride, chroma, 1)
			return out
		}
	}
	flat, out := image.NewRGBA(image.Rectangle{Max: size}), image.NewRGBA(upright)
	draw.Draw(flat, flat.Rect, picture, picture.Bounds().Min, draw.Src)
	o.move(out.Pix, out.Stride, flat.Pix, flat.Stride, size, 4)
	return out
}

// chromaSquare returns the side of the square of pixels that share one chroma sample, or 0 if they form no
// square.
func chromaSquare(ratio image.YCbCrSubsampleRatio) int {
	return map[image.YCbCrSubsampleRatio]int{image.YCbCrSubsampleRatio444: 1, image.YCbCrSubsampleRatio420: 2}[ratio]
}

// move copies a plane whose pixels have depth bytes each.
func (o orientation) move(to []byte, toStride int, from []byte, fromStride int, size image.Point, depth int) {
	origin, stepX, stepY := 0, depth, toStride
	if o.transpose {
		stepX, stepY = stepY, stepX
	}
	if o.flipX {
		origin, stepX = origin+(size.X-1)*stepX, -stepX
	}
	if o.flipY {
		origin, stepY = origin+(size.Y-1)*stepY, -stepY
	}
	for y := range size.Y {
		for x := range size.X {
			for b := range depth {
				to[origin+y*stepY+x*stepX+b] = from[y*fromStride+x*depth+b]
			}
		}
	}
}
