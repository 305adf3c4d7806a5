package prepare

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"
)

func u16(values ...int) (b []byte) {
	for _, value := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(value))
	}
	return b
}

func u32(values ...int) (b []byte) {
	for _, value := range values {
		b = binary.BigEndian.AppendUint32(b, uint32(value))
	}
	return b
}

func boxOf(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(u32(8+len(body)), []byte(name), body)
}

func ispe(width, height int) []byte { return boxOf("ispe", u32(0, width, height)) }

// nclx describes samples in the limited range.
func nclx(primaries, transfer, matrix int) []byte {
	return boxOf("colr", []byte("nclx"), u16(primaries, transfer, matrix), []byte{0})
}

func flat(c color.Color, width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return picture
}

// item is an item of a HEIF file. Items are numbered from 1, and the first is the primary one.
type item struct {
	kind       string
	data       []byte
	properties [][]byte
	// refers is the kind of its reference to the items in to.
	refers string
	to     []int
}

func (i item) with(properties ...[]byte) item {
	i.properties = slices.Concat(i.properties, properties)
	return i
}

func (i item) referring(kind string, to ...int) item {
	i.refers, i.to = kind, to
	return i
}

const (
	hevc = "-c:v libx265 -preset ultrafast -x265-params log-level=none:info=0 "
	av1  = "-c:v libaom-av1 -cpu-used 8 -crf 10 "
	// fullRange is how an iPhone codes its photos, and what a file that says nothing is taken to hold.
	fullRange = "-vf scale=out_range=pc -color_range pc -pix_fmt yuv420p"
)

// coded has ffmpeg encode a picture as a video of one frame, and makes an item of that frame.
func coded(t *testing.T, picture image.Image, options string) item {
	t.Helper()
	film := filmed(t, picture, "out.mp4", "-frames:v 1 "+options)
	kind, name := "hvc1", "hvcC"
	if bytes.Contains(film, []byte("av1C")) {
		kind, name = "av01", "av1C"
	}
	configuration := (&fields{rest: film[bytes.LastIndex(film, []byte(name))-4:]}).boxes()[0]
	return item{kind: kind, data: find((&fields{rest: film}).boxes(), "mdat").body,
		properties: [][]byte{boxOf(name, configuration.body), ispe(picture.Bounds().Dx(), picture.Bounds().Dy())}}
}

// grid returns an image that is made of tiles, followed by the tiles.
func grid(width, height, columns int, tiles []item, properties ...[]byte) []item {
	whole := item{kind: "grid", data: append([]byte{0, 0, byte(len(tiles)/columns - 1), byte(columns - 1)}, u16(width, height)...), refers: "dimg"}
	for n := range tiles {
		whole.to = append(whole.to, n+2)
	}
	return append([]item{whole.with(ispe(width, height)).with(properties...)}, tiles...)
}

// exifItem holds a location, and an orientation that readers have to ignore.
func exifItem(to ...int) item {
	return item{kind: "Exif", data: slices.Concat(u32(6), []byte(exifHeader), exif(binary.BigEndian, 6))}.referring("cdsc", to...)
}

func auxiliary(purpose string) []byte { return boxOf("auxC", u32(0), []byte(purpose+"\x00")) }

func heifOf(items ...item) []byte {
	brand := "heic"
	if slices.ContainsFunc(items, func(i item) bool { return i.kind == "av01" }) {
		brand = "avif"
	}
	head := boxOf("ftyp", []byte(brand), u32(0), []byte("mif1"+brand))
	var data, infos, places, references, associations []byte
	var properties [][]byte
	for n, i := range items {
		infos = append(infos, boxOf("infe", u32(2<<24), u16(n+1, 0), []byte(i.kind+"\x00"))...)
		places = slices.Concat(places, u16(n+1, 0, 1), u32(len(head)+8+len(data), len(i.data)))
		data = append(data, i.data...)
		if i.refers != "" {
			references = append(references, boxOf(i.refers, u16(n+1, len(i.to)), u16(i.to...))...)
		}
		associations = append(append(associations, u16(n+1)...), byte(len(i.properties)))
		for _, property := range i.properties {
			at := slices.IndexFunc(properties, func(other []byte) bool { return bytes.Equal(other, property) })
			if at < 0 {
				at, properties = len(properties), append(properties, property)
			}
			associations = append(associations, byte(at+1))
		}
	}
	if references != nil {
		references = boxOf("iref", u32(0), references)
	}
	return slices.Concat(head, boxOf("mdat", data), boxOf("meta", u32(0),
		boxOf("hdlr", u32(0, 0), []byte("pict"), make([]byte, 13)), boxOf("pitm", u32(0), u16(1)),
		boxOf("iloc", u32(0), []byte{0x44, 0}, u16(len(items)), places), boxOf("iinf", u32(0), u16(len(items)), infos), references,
		boxOf("iprp", boxOf("ipco", properties...), boxOf("ipma", u32(0, len(items)), associations))))
}

// profileOf returns an ICC profile with the tags given, each a name followed by its content.
func profileOf(class, space, connection string, tags ...[]byte) []byte {
	tags = append(tags, append([]byte("wtpt"), xyz(0.9642, 1, 0.8249)...))
	table, contents := u32(len(tags)), []byte(nil)
	for _, tag := range tags {
		table = slices.Concat(table, tag[:4], u32(132+12*len(tags)+len(contents), len(tag)-4))
		contents = slices.Concat(contents, tag[4:], make([]byte, -len(tag)&3))
	}
	header := make([]byte, 128)
	copy(header, slices.Concat(u32(128+len(table)+len(contents), 0, 0x02100000), []byte(class+space+connection)))
	copy(header[36:], "acsp")
	copy(header[68:], xyz(0.9642, 1, 0.8249)[8:])
	return slices.Concat(header, table, contents)
}

func xyz(x, y, z float64) []byte {
	return append([]byte("XYZ "), u32(0, round(x*65536), round(y*65536), round(z*65536))...)
}

func displayP3() []byte {
	gamma := slices.Concat([]byte("curv"), u32(0, 1), u16(563)) // 2.2
	tag := func(name string, content []byte) []byte { return append([]byte(name), content...) }
	return profileOf("mntr", "RGB ", "XYZ ", tag("rTRC", gamma), tag("gTRC", gamma), tag("bTRC", gamma),
		tag("rXYZ", xyz(0.5151, 0.2412, -0.0011)), tag("gXYZ", xyz(0.2920, 0.6922, 0.0419)), tag("bXYZ", xyz(0.1571, 0.0666, 0.7841)))
}

// redInP3 is how Display P3 writes the red of sRGB.
var redInP3 = color.RGBA{234, 51, 35, 255}
