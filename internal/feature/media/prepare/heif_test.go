package prepare

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/fault"
)

// wantEverywhere checks one quarter of the body and of each preview.
func wantEverywhere(t *testing.T, file *File, quarter image.Point, want color.RGBA) {
	t.Helper()
	for _, part := range file.parts() {
		wantColour(t, decoded(t, part), quarter, want)
	}
}

func TestHEICAndAVIFComeOutUpright(t *testing.T) {
	need(t, "vips")
	for _, codec := range []string{hevc, av1} {
		picture := coded(t, marked(128, 64), codec+fullRange)
		for name, c := range map[string]struct {
			properties       [][]byte
			size, red, green image.Point
		}{
			"as stored":      {nil, image.Pt(128, 64), image.Pt(0, 0), image.Pt(1, 0)},
			"a quarter turn": {[][]byte{boxOf("irot", []byte{3})}, image.Pt(64, 128), image.Pt(1, 0), image.Pt(1, 1)},
			"mirrored":       {[][]byte{boxOf("imir", []byte{1})}, image.Pt(128, 64), image.Pt(1, 0), image.Pt(0, 0)},
			"both":           {[][]byte{boxOf("irot", []byte{1}), boxOf("imir", []byte{0})}, image.Pt(64, 128), image.Pt(0, 0), image.Pt(0, 1)},
			"cropped":        {[][]byte{boxOf("clap", u32(100, 1, 40, 1, 0, 1, 0, 1))}, image.Pt(100, 40), image.Pt(0, 0), image.Pt(1, 0)},
		} {
			t.Run(picture.kind+" "+name, func(t *testing.T) {
				file := prepared(t, heifOf(picture.with(c.properties...), exifItem(1)))
				if file.ContentType != "image/jpeg" || image.Pt(file.Width, file.Height) != c.size {
					t.Errorf("got %+v", file)
				}
				wantEverywhere(t, file, c.red, red)
				wantEverywhere(t, file, c.green, green)
			})
		}
	}
}

// An iPhone writes a grid of tiles in Display P3. Since iOS 18, a gain map and Exif belong both to the grid and
// to an HDR version of it.
func TestPhotoOfAnIPhone(t *testing.T) {
	need(t, "vips")
	r, g := coded(t, flat(redInP3, 512, 512), hevc+fullRange), coded(t, flat(color.RGBA{117, 251, 76, 255}, 512, 512), hevc+fullRange)
	profile := boxOf("colr", []byte("prof"), displayP3())
	items := grid(1000, 900, 2, []item{r.with(profile), g.with(profile), g.with(profile), g.with(profile)}, profile, boxOf("irot", []byte{3}))
	gainMap := r.with(auxiliary("urn:com:apple:photo:2020:aux:hdrgainmap")).referring("auxl", 1, 7)
	hdr := item{kind: "tmap", data: make([]byte, 62)}.with(ispe(1000, 900)).referring("dimg", 1, 6)
	file := prepared(t, heifOf(append(items, gainMap, hdr, exifItem(1, 7), g.referring("thmb", 1, 7))...))
	if file.ContentType != "image/jpeg" || file.Width != 900 || file.Height != 1000 {
		t.Errorf("got %+v", file)
	}
	wantEverywhere(t, file, image.Pt(1, 0), red)
	wantEverywhere(t, file, image.Pt(0, 0), green)
}

// inHDR is a filter that turns sRGB into BT.2020 with a transfer function. White gets 203 nits.
func inHDR(transfer string) string {
	return "-vf format=gbrp,zscale=pin=bt709:tin=iec61966-2-1:p=bt2020:m=bt2020nc:r=tv:npl=203:t=" + transfer +
		",format=yuv420p10le -color_primaries bt2020 -colorspace bt2020nc -color_trc " + transfer + " "
}

// wantRed allows for tone mapping, which dims the brightest colours to make room for highlights.
func wantRed(t *testing.T, part *Part) {
	t.Helper()
	if got := pixelAt(decoded(t, part), 8, 8); got.R < 220 || got.G > 40 || got.B > 40 {
		t.Errorf("got %v, want red", got)
	}
}

func TestHEIFColoursBecomeSRGB(t *testing.T) {
	need(t, "vips")
	brick := color.RGBA{200, 80, 40, 255}
	for name, c := range map[string]struct {
		stored   color.RGBA
		options  string
		property []byte
	}{
		"BT.709":     {brick, hevc + "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p", nclx(1, 13, 1)},
		"10 bits":    {brick, hevc + "-pix_fmt yuv420p10le", nclx(1, 13, 6)},
		"4:2:2":      {brick, hevc + "-pix_fmt yuv422p10le", nclx(1, 13, 6)},
		"4:4:4":      {brick, av1 + "-pix_fmt yuv444p10le", nclx(1, 13, 6)},
		"Display P3": {color.RGBA{186, 88, 52, 255}, av1 + "-pix_fmt yuv420p", nclx(primariesDisplayP3, 13, 6)},
		"PQ":         {brick, av1 + inHDR("smpte2084"), nclx(primariesBT2020, transferPQ, 9)},
		"HLG":        {brick, hevc + inHDR("arib-std-b67"), nclx(primariesBT2020, transferHLG, 9)},
	} {
		t.Run(name, func(t *testing.T) {
			tile := coded(t, flat(c.stored, 64, 64), c.options).with(c.property)
			for form, items := range map[string][]item{"whole": {tile}, "tiled": grid(128, 64, 2, []item{tile, tile})} {
				t.Run(form, func(t *testing.T) { wantEverywhere(t, prepared(t, heifOf(items...)), image.Pt(0, 0), brick) })
			}
		})
	}
}

func TestHEIFKeepsItsTransparency(t *testing.T) {
	need(t, "vips")
	mask := marked(128, 64)
	mask.Palette = color.Palette{color.Black, color.White, color.White}
	for codec, purpose := range map[string]string{hevc: "urn:mpeg:hevc:2015:auxid:1", av1: "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"} {
		alpha := coded(t, mask, codec+fullRange).with(auxiliary(purpose)).referring("auxl", 1)
		file := prepared(t, heifOf(coded(t, marked(128, 64), codec+fullRange), alpha, exifItem(1)))
		wantEverywhere(t, file, image.Pt(0, 0), red)
		wantEverywhere(t, file, image.Pt(0, 1), color.RGBA{})
	}
}

func TestAVIFOfAnotherEncoder(t *testing.T) {
	need(t, "vips")
	for _, frames := range []string{"1", "3"} {
		wantEverywhere(t, prepared(t, filmed(t, marked(128, 64), "out.avif", av1+"-pix_fmt yuv420p -frames:v "+frames)), image.Pt(0, 0), red)
	}
}

// blankHEIC has the structure of a photo, and no picture data.
func blankHEIC(width, height int) []byte {
	tile := item{kind: "hvc1", data: []byte("no picture")}.with(boxOf("hvcC", make([]byte, 23)), ispe(512, 512), nclx(primariesDisplayP3, 13, 6))
	return heifOf(append(grid(width, height, 2, []item{tile, tile}), exifItem(1), tile.with(auxiliary("urn:mpeg:hevc:2015:auxid:1")).referring("auxl", 1))...)
}

func TestHEIFIsRefusedWithItsCause(t *testing.T) {
	need(t, "vips")
	whole := heifOf(coded(t, marked(128, 64), hevc+fullRange))
	for cause, content := range map[string][]byte{
		"damaged":       blankHEIC(1024, 512),
		"cut short":     whole[:len(whole)-9],
		"512 MiB":       blankHEIC(16320, 12240),
		"megapixels":    blankHEIC(20_000, 20_000),
		"still image":   boxOf("ftyp", []byte("msf1"), u32(0)),
		"other than HE": bytes.Replace(whole, []byte("hvcC"), []byte("vvcC"), 1),
	} {
		if got := refused(t, New(), bytes.NewReader(content)); !strings.Contains(got.Message, cause) {
			t.Errorf("got %v (%v), want %q", got, got.Cause, cause)
		}
	}
}

func TestWithoutVipsTheErrorAndTheLogSayWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	p := New()
	for _, err := range []error{refused(t, p, bytes.NewReader(blankHEIC(1024, 512))), p.CheckDeclared("image/heic", 1)} {
		if !fault.Is(err, fault.BadUserInput) || !strings.Contains(err.Error(), "libvips-tools") {
			t.Errorf("got %v", err)
		}
	}
	if advice := strings.Join(p.Missing(), "\n"); !strings.Contains(advice, "libvips-tools") || !strings.Contains(advice, "ffmpeg") {
		t.Errorf("got %q", advice)
	}
}

// FuzzHEIF requires that a file which is passed on to vips keeps its size and has a sane estimate of memory.
func FuzzHEIF(f *testing.F) {
	f.Add(blankHEIC(1024, 512))
	f.Add(heifOf(item{kind: "av01"}.with(boxOf("av1C", make([]byte, 4)), ispe(8, 8), boxOf("colr", []byte("prof")))))
	f.Add(slices.Concat(u32(1), []byte("meta"), u32(0, 20, 0)))
	f.Fuzz(func(t *testing.T, content []byte) {
		var out bytes.Buffer
		l, err := stripHEIF(&out, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
		if err != nil {
			return
		}
		pixels := int64(l.canvas.Dx()) * int64(l.canvas.Dy())
		if out.Len() != len(content) || pixels < 1 || pixels > MaxPixels || l.bytesFor(l.conversion.bytesPerPixel) < 3*pixels {
			t.Fatalf("%d of %d bytes, %+v", out.Len(), len(content), l)
		}
	})
}
