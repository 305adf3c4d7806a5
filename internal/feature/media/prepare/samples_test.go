package prepare

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
)

// secret stands for a location or a camera's name, wherever a format can hold one.
const secret = "N48.8584E2.2945" //nolint:gosec // A place, not a credential.

var (
	red   = color.RGBA{255, 0, 0, 255}
	green = color.RGBA{0, 255, 0, 255}
	blue  = color.RGBA{0, 0, 255, 255}
)

// marked is blue, with a red quarter at the top left and a green one at the top right.
func marked(width, height int) *image.Paletted {
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{blue, red, green})
	for y := range height / 2 {
		for x := range width {
			picture.SetColorIndex(x, y, uint8(1+2*x/width))
		}
	}
	return picture
}

func exif(order binary.AppendByteOrder, orientation uint16) []byte {
	b := []byte("MM\x00*")
	if order == binary.LittleEndian {
		b = []byte("II*\x00")
	}
	b = order.AppendUint16(order.AppendUint32(b, 8), 2)
	for _, entry := range [][2]uint16{{0x0100, 3}, {orientationTag, orientation}} {
		b = order.AppendUint32(order.AppendUint16(order.AppendUint16(b, entry[0]), 3), 1)
		b = append(order.AppendUint16(b, entry[1]), 0, 0)
	}
	return append(b, "\x00\x00\x00\x00"+secret...)
}

func plainJPEG(picture image.Image) []byte {
	var b bytes.Buffer
	_ = jpeg.Encode(&b, picture, nil)
	return slices.Insert(b.Bytes(), 2, jpegSegment(profileSegment, []byte("ICC_PROFILE\x00\x01\x01colours"))...)
}

func taggedJPEG(picture image.Image, orientation uint16) []byte {
	b := plainJPEG(picture)
	return slices.Concat(b[:2], jpegSegment(exifSegment, append([]byte(exifHeader), exif(binary.LittleEndian, orientation)...)),
		jpegSegment(exifSegment, []byte("http://ns.adobe.com/xap/1.0/\x00"+secret)), jpegSegment(0xed, []byte(secret)),
		jpegSegment(profileSegment, []byte("MPF\x00"+secret)), b[2:len(b)-2], jpegSegment(0xfe, []byte(secret)), b[len(b)-2:], []byte(secret))
}

func plainPNG(picture image.Image) []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, picture)
	return slices.Insert(b.Bytes(), 33, pngChunk("iCCP", []byte("colours"))...)
}

func taggedPNG(picture image.Image, orientation uint16) []byte {
	b := plainPNG(picture)
	return slices.Concat(b[:33], pngChunk("eXIf", exif(binary.BigEndian, orientation)), b[33:len(b)-12],
		pngChunk("tEXt", []byte(secret)), b[len(b)-12:], []byte(secret))
}

func plainGIF() []byte {
	var b bytes.Buffer
	_ = gif.EncodeAll(&b, &gif.GIF{Image: []*image.Paletted{marked(64, 32), marked(8, 8)}, Delay: []int{5, 7}, LoopCount: 3})
	return b.Bytes()
}

func taggedGIF() []byte {
	b, block := plainGIF(), "\x0f"+secret+"\x00"
	return append(b[:len(b)-1], "\x21\xfe"+block+"\x21\xff\x0bXMP DataXMP"+block+"\x3b"+secret...)
}

func riff(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body))), body, make([]byte, len(body)%2))
}

// redVP8L is a lossless bitstream whose five codes have one symbol each, so its pixels take no bits.
func redVP8L(width, height int) []byte {
	var b bitWriter
	put := b.put
	put(0x2f, 8)
	put(width-1|(height-1)<<14, 28)
	put(0, 7)
	for _, symbol := range []int{0, 255, 0, 255, 0} {
		put(0b101|symbol<<3, 11)
	}
	return riff("VP8L", b.bytes)
}

func webpOf(flags byte, chunks ...[]byte) []byte {
	return riff("RIFF", []byte("WEBP"), riff("VP8X", []byte{flags | webpProfile, 0, 0, 0, 63, 0, 0, 31, 0, 0}),
		riff("ICCP", []byte("colours")), slices.Concat(chunks...))
}

func taggedWebP(flags byte, orientation uint16, picture []byte) []byte {
	return append(webpOf(flags|0b1100, picture, riff("EXIF", exif(binary.BigEndian, orientation)), riff("XMP ", []byte(secret))), secret...)
}

// webpFrames is two frames that fill the right half of webpOf's canvas.
func webpFrames(extra []byte) []byte {
	frame := riff("ANMF", []byte{16, 0, 0, 0, 0, 0, 31, 0, 0, 31, 0, 0, 50, 0, 0, 0}, redVP8L(32, 32), extra)
	return slices.Concat(riff("ANIM", make([]byte, 6)), frame, frame)
}

// samples pairs each tagged file of 64 by 32 pixels with the same file untagged.
func samples() map[string][2][]byte {
	picture := marked(64, 32)
	return map[string][2][]byte{
		"jpeg":          {taggedJPEG(picture, 1), plainJPEG(picture)},
		"png":           {taggedPNG(picture, 1), plainPNG(picture)},
		"gif":           {taggedGIF(), plainGIF()},
		"webp":          {taggedWebP(0, 1, redVP8L(64, 32)), webpOf(0, redVP8L(64, 32))},
		"webp animated": {taggedWebP(webpAnimated, 6, webpFrames(riff("NOTE", []byte(secret)))), webpOf(webpAnimated, webpFrames(nil))},
	}
}
