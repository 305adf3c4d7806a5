package prepare

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"
	"testing"
)

func TestFeedImageLiesBetweenThumbnailAndBody(t *testing.T) {
	for size, want := range map[image.Point]image.Point{{3000, 200}: {1280, 85}, {100, 641}: {100, 641}} {
		file := prepared(t, plainPNG(marked(size.X, size.Y)))
		if got := decoded(t, file.Feed).Bounds().Size(); got != want || file.Size() != file.Body.Size+file.Feed.Size+file.Thumbnail.Size {
			t.Errorf("%v: got %v in %+v", size, got, file)
		}
		wantEverywhere(t, file, image.Pt(1, 0), green)
	}
	if file := prepared(t, plainPNG(marked(640, 9))); file.Feed != nil {
		t.Errorf("got %+v", file)
	}
}

func TestPreviewsKeepTheColourProfile(t *testing.T) {
	profile := append(displayP3(), make([]byte, 20<<10)...)
	asPNG := func(picture image.Image) []byte {
		var b bytes.Buffer
		must(t, png.Encode(&b, picture))
		turned := pngChunk("eXIf", exif(binary.BigEndian, 6))
		return slices.Insert(b.Bytes(), pngHeaderEnd, append(pngProfile(profile), turned...)...)
	}
	for name, content := range map[string][]byte{
		"jpeg":        drawnJPEG(700, 16, []byte{0x22, 0x11, 0x11}, redInYCbCr, jpegProfile(profile)),
		"png":         asPNG(flat(red, 700, 16)),
		"transparent": asPNG(flat(color.Transparent, 700, 16)),
		"webp":        bytes.Replace(webpOf(0, redVP8L(64, 32)), []byte("colours"), profile[:7], 1),
	} {
		for _, part := range prepared(t, content).parts() {
			k, _ := kindOf(part.ContentType)
			l, err := k.strip(io.Discard, part.content())
			if err != nil || len(l.profile) == 0 || !bytes.HasPrefix(profile, l.profile) {
				t.Errorf("%s: a %s has a profile of %d bytes: %v", name, part.ContentType, len(l.profile), err)
			}
		}
	}
}

// The hashes are those that the reference, version 0.1.1 of the npm package thumbhash, gives for these pixels.
func TestThumbHashAgreesWithTheReference(t *testing.T) {
	for _, c := range []struct {
		width, height int
		hasAlpha      bool
		want          string
	}{
		{41, 23, false, "HfcFTIgIU5ZRd3hzmIRQdSbw6g=="},
		{13, 50, false, "X6UFMg6gYDd2hJV2kHQFmsk="},
		{31, 31, true, "4OaFNQoeCHSTiJVqWmCXCKK5YncghkJHZQ=="},
	} {
		picture := image.NewRGBA(image.Rect(0, 0, c.width, c.height))
		for y := range c.height {
			for x := range c.width {
				if !c.hasAlpha || x+2*y > 17 {
					picture.Set(x, y, color.RGBA{byte(x*x + y), byte(5*y + x*y), byte(200 - 3*x), 255})
				}
			}
		}
		if got := thumbHash(picture); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestTurningWithoutACopyGivesTheSamePicture(t *testing.T) {
	for _, o := range exifOrientations {
		copied, viewed := o.apply(marked(6, 4)), correct(marked(6, 4), o, colourSpace{})
		for i := range 24 {
			x, y := i%copied.Bounds().Dx(), i/copied.Bounds().Dx()
			if viewed.Bounds() != copied.Bounds() || pixelAt(viewed, x, y) != pixelAt(copied, x, y) {
				t.Fatalf("%+v differs at %d, %d", o, x, y)
			}
		}
	}
}
