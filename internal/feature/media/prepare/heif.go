package prepare

import (
	"bytes"
	"image"
	"io"
	"slices"
	"strings"
)

const (
	heifImages = "HEIC or AVIF images"
	// largestMeta bounds the box that lists a file's images. That of a thousand tiles has some 50 KiB.
	largestMeta  = 1 << 20
	mostTopBoxes = 1000

	// What libheif needs for each pixel of an image of 8 bits with half-size chroma. One that is coded in
	// one piece also needs the video decoder's buffers for all of it.
	heifBytesPerPixel      = 6.5
	heifCodedBytesPerPixel = 4.0
)

// stripHEIF reads the layout of a HEIC or AVIF file (ISO/IEC 23008-12), and copies the file for vips. Unlike
// the other formats it keeps its metadata, which the conversion drops.
func stripHEIF(w io.Writer, source *io.SectionReader) (l layout, err error) {
	meta, at, err := readMeta(source)
	if err != nil {
		return l, err
	}
	f := &fields{rest: meta}
	f.versionAndFlags()
	boxes := f.boxes()
	items := heifItems{properties: readProperties(find(boxes, "iprp")), references: readReferences(find(boxes, "iref"))}
	primary := find(boxes, "pitm").fields()
	version, _ := primary.versionAndFlags()
	items.primary = primary.number(itemIDSize(version))
	if l, err = items.layout(); err != nil {
		return l, err
	}
	items.detachExtras()
	// vips knows a file by its first brand alone, and not every brand. This one means HEIF in general.
	const brandAt, brand = 8, "mif1"
	const brandEnd = int64(brandAt + len(brand))
	if at < brandEnd {
		return l, errMalformed
	}
	between := func(from, to int64) io.Reader { return io.NewSectionReader(source, from, to-from) }
	_, err = io.Copy(w, io.MultiReader(between(0, brandAt), strings.NewReader(brand), between(brandEnd, at),
		bytes.NewReader(meta), between(at+int64(len(meta)), source.Size())))
	return l, err
}

// readMeta returns the body of the file's meta box, and its offset.
func readMeta(source *io.SectionReader) (body []byte, at int64, err error) {
	for range mostTopBoxes {
		if at == source.Size() {
			return nil, 0, unsupported("file is a HEIF sequence without a still image.", nil)
		}
		head := make([]byte, min(16, source.Size()-at))
		if _, err := source.ReadAt(head, at); err != nil {
			return nil, 0, err
		}
		f := fields{rest: head}
		name, size := f.header(source.Size() - at)
		at += int64(len(head) - len(f.rest))
		switch {
		case f.short || size < 0 || size > source.Size()-at:
			return nil, 0, errMalformed
		case string(name) != "meta":
			at += size
		case size > largestMeta:
			return nil, 0, unsupported("file lists more HEIF items than can be read.", nil)
		default:
			body = make([]byte, size)
			_, err = source.ReadAt(body, at)
			return body, at, err
		}
	}
	return nil, 0, errMalformed
}

// heifItems is what a file says about its items: images, their tiles and alpha planes, and metadata.
type heifItems struct {
	primary    int64
	properties map[int64][]box
	references []reference
}

// reference relates one item to others. The box's name says how.
type reference struct {
	box
	from int64
	to   []int64
}

func itemIDSize(version int64) int64 {
	if version == 0 {
		return 2
	}
	return 4
}

func readReferences(iref box) (all []reference) {
	f := iref.fields()
	version, _ := f.versionAndFlags()
	for _, b := range f.boxes() {
		entry := b.fields()
		r := reference{box: b, from: entry.number(itemIDSize(version))}
		for left := entry.number(2); left > 0 && !entry.short; left-- {
			r.to = append(r.to, entry.number(itemIDSize(version)))
		}
		all = append(all, r)
	}
	return all
}

func readProperties(iprp box) map[int64][]box {
	boxes, byItem := iprp.fields().boxes(), map[int64][]box{}
	properties, f := find(boxes, "ipco").fields().boxes(), find(boxes, "ipma").fields()
	version, flags := f.versionAndFlags()
	indexSize := 1 + flags&1
	for items := f.number(4); items > 0 && !f.short; items-- {
		item := f.number(itemIDSize(version))
		for left := f.number(1); left > 0 && !f.short; left-- {
			// An index counts from 1. Its top bit marks the property as essential.
			index := f.number(indexSize) &^ (1 << (8*indexSize - 1))
			if index > 0 && index <= int64(len(properties)) && len(byItem[item]) < 32 {
				byItem[item] = append(byItem[item], properties[index-1])
			}
		}
	}
	return byItem
}

// tiles returns the images that the primary one is made of. It has none if it is coded in one piece.
func (h heifItems) tiles() []int64 {
	for _, r := range h.references {
		if r.is("dimg") && r.from == h.primary {
			return r.to
		}
	}
	return nil
}

func (h heifItems) size(item int64) (width, height int64) {
	f := find(h.properties[item], "ispe").fields()
	f.versionAndFlags()
	return f.number(4), f.number(4)
}

// layout has no orientation, because libheif applies the file's rotation, mirroring and cropping. The
// standard tells readers to ignore the orientation in Exif.
func (h heifItems) layout() (layout, error) {
	width, height := h.size(h.primary)
	if err := checkPixels(width, height); err != nil {
		return layout{}, err
	}
	// A grid may leave its description to its tiles, which are all alike.
	coded, tiles := h.primary, h.tiles()
	if len(tiles) > 0 {
		coded = tiles[0]
	}
	properties := slices.Concat(h.properties[h.primary], h.properties[coded])
	codedWidth, codedHeight := h.size(coded)
	const tilesAtOnce = 4 // libheif's threads.
	codedShare := float64(codedWidth) * float64(codedHeight) * float64(min(max(len(tiles), 1), tilesAtOnce)) / float64(width*height)

	// By default vips refuses a side of more than 16,384 pixels, which a panorama may have.
	c := &conversion{what: heifImages, options: ",unlimited", alpha: slices.ContainsFunc(h.references, h.isAlpha)}
	deep, fullChroma, known := sampleFormat(properties)
	if !known {
		return layout{}, unsupported("file is a HEIF image in a codec other than HEVC and AV1.", nil)
	}
	perCodedPixel := heifCodedBytesPerPixel
	switch isHEVC := len(find(properties, "hvcC").body) > 0; {
	case isHEVC && deep: // As cameras write it. Measured, this takes hardly more in one piece than in tiles.
		perCodedPixel = 1
	case fullChroma:
		perCodedPixel *= 2
	}
	c.bytesPerPixel = heifBytesPerPixel + codedShare*perCodedPixel
	if c.alpha {
		c.bytesPerPixel *= 1.5
	}
	if deep {
		c.bytesPerPixel *= 2
	}
	colours, hasProfile := codedColours(properties)
	if hasProfile {
		c.profile = "srgb"
	}
	return layout{canvas: image.Rect(0, 0, int(width), int(height)), conversion: c, colours: colours}, nil
}

// sampleFormat reads from the decoder's configuration whether samples have more than 8 bits, and whether
// chroma has more than a quarter of the pixels.
func sampleFormat(properties []box) (deep, fullChroma, known bool) {
	if hevc := find(properties, "hvcC").body; len(hevc) > 17 {
		return hevc[17]&7 > 0, hevc[16]&3 > 1, true
	}
	if av1 := find(properties, "av1C").body; len(av1) > 2 {
		return av1[2]&0x40 != 0, av1[2]&0x04 == 0, true
	}
	return false, false, false
}

// codedColours returns the colour space that an image names by number, which vips ignores. An ICC profile
// takes precedence, and vips applies that.
func codedColours(properties []box) (space colourSpace, hasProfile bool) {
	for _, property := range slices.Backward(properties) {
		if f := property.fields(); property.is("colr") {
			if string(f.take(4)) != "nclx" {
				return colourSpace{}, true
			}
			space = colourSpace{primaries: f.number(2), transfer: f.number(2)}
		}
	}
	return space, false
}

func (h heifItems) isAlpha(r reference) bool {
	if !r.is("auxl") || !slices.Equal(r.to, []int64{h.primary}) {
		return false
	}
	purpose := find(h.properties[r.from], "auxC").body
	return bytes.Contains(purpose, []byte("auxiliary:alpha")) || bytes.Contains(purpose, []byte(":2015:auxid:1"))
}

// detachExtras renames the references of thumbnails, metadata, depth maps and gain maps, so that libheif
// ignores them. Before version 1.18 it refuses a file in which one of these belongs to two images, as in the
// HDR photos of iOS 18.
func (h heifItems) detachExtras() {
	for _, r := range h.references {
		if r.is("thmb") || r.is("cdsc") || r.is("auxl") && !h.isAlpha(r) {
			copy(r.name, "free")
		}
	}
}
