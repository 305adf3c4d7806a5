package prepare

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// drawnJPEG writes a JPEG of one colour with any sampling, which Go's encoder cannot. Each component has a
// byte of sampling factors and a sample.
func drawnJPEG(width, height int, sampling, samples []byte, segments ...[]byte) []byte {
	frame, scan := slices.Concat([]byte{8}, u16(height, width), []byte{byte(len(samples))}), []byte{byte(len(samples))}
	across, down := 1, 1
	for n, factors := range sampling {
		frame, scan = append(frame, byte(n+1), factors, 0), append(scan, byte(n+1), 0)
		across, down = max(across, int(factors>>4)), max(down, int(factors&15))
	}
	var data []byte
	pending, count := 0, 0
	put := func(value, length int) {
		for pending, count = pending<<length|value, count+length; count >= 8; count -= 8 {
			if data = append(data, byte(pending>>(count-8))); data[len(data)-1] == 0xff {
				data = append(data, 0)
			}
		}
	}
	// A block is the length of its change in four bits, the change, and a bit that ends it.
	for unit := range divideUp(width, 8*across) * divideUp(height, 8*down) {
		for n, factors := range sampling {
			for block := range int(factors>>4) * int(factors&15) {
				change := 8 * (int(samples[n]) - 128)
				if unit > 0 || block > 0 {
					change = 0
				}
				length := bits.Len(uint(max(change, -change)))
				if change < 0 {
					change += 1<<length - 1
				}
				put(length, 4)
				put(change, length)
				put(0, 1)
			}
		}
	}
	put(0x7f, 7)
	differences := slices.Concat([]byte{0x00, 0, 0, 0, 12}, make([]byte, 12), []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
	endOfBlock := slices.Concat([]byte{0x10, 1}, make([]byte, 15), []byte{0})
	return slices.Concat([]byte{0xff, startOfImage}, slices.Concat(segments...),
		jpegSegment(quantization, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)), jpegSegment(baselineFrame, frame),
		jpegSegment(huffmanTables, append(differences, endOfBlock...)), jpegSegment(startOfScan, append(scan, 0, 63, 0)), data, []byte{0xff, endOfImage})
}

var redInYCbCr = []byte{76, 85, 255}

// rewritten has vips write a picture as a JPEG with the options.
func rewritten(t *testing.T, picture image.Image, options string) []byte {
	t.Helper()
	need(t, "vips")
	cmd := exec.CommandContext(t.Context(), "vips", "copy", "stdin", ".jpg[strip,"+options+"]")
	cmd.Stdin = bytes.NewReader(plainPNG(picture))
	content, err := cmd.Output()
	must(t, err)
	return content
}

func TestJPEGWithoutItsEndMarker(t *testing.T) {
	noise := make([]byte, 4000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for name, whole := range map[string]func(*testing.T) []byte{
		"baseline":    func(*testing.T) []byte { return plainJPEG(marked(64, 32)) },
		"progressive": func(t *testing.T) []byte { return rewritten(t, marked(64, 32), "interlace") },
		"restarts":    func(t *testing.T) []byte { return rewritten(t, marked(64, 32), "restart-interval=2") },
	} {
		t.Run(name, func(t *testing.T) {
			content := bytes.TrimSuffix(whole(t), []byte{0xff, endOfImage})
			for _, trailer := range []string{"", "\xff", "SEFH" + secret + "SEFT", secret + string(noise), secret + string(plainJPEG(marked(8, 8))), secret + "\xff\xe1\xff\xff"} {
				file := prepared(t, slices.Concat(content, []byte(trailer)))
				wantEverywhere(t, file, image.Pt(0, 0), red)
				wantEverywhere(t, file, image.Pt(1, 1), blue)
			}
			if got := refused(t, New(), bytes.NewReader(content[:len(content)-12])); !strings.Contains(got.Message, "cut short") {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestJPEGOfUnusualSampling(t *testing.T) {
	need(t, "vips")
	for _, sampling := range []string{"\x31\x11\x11", "\x14\x11\x11", "\x22\x21\x11", "\x11\x22\x22", "\x32\x11\x11", "\x21\x21\x21", "\x42\x11\x11"} {
		turned := jpegSegment(exifSegment, append([]byte(exifHeader), exif(binary.BigEndian, 6)...))
		content := drawnJPEG(100, 60, []byte(sampling), redInYCbCr, turned)
		file := prepared(t, content)
		if file.Width != 60 || file.Height != 100 {
			t.Errorf("%x: got %+v", sampling, file)
		}
		wantEverywhere(t, file, image.Pt(1, 1), red)
		if got := refused(t, New(), bytes.NewReader(content[:len(content)-12])); !strings.Contains(got.Message, "cut short") {
			t.Errorf("%x: got %v", sampling, got)
		}
	}
}

func TestProgressiveJPEGWithRestartMarkers(t *testing.T) {
	file := prepared(t, rewritten(t, marked(128, 96), "interlace,restart-interval=2,subsample-mode=on"))
	wantColour(t, decoded(t, file.Body), image.Pt(0, 0), red)
}

func TestJPEGOfAWebcamNeedsNoHuffmanTables(t *testing.T) {
	need(t, "vips")
	content := plainJPEG(marked(64, 32))
	wantEverywhere(t, prepared(t, bytes.Replace(content, []byte{0xff, huffmanTables}, []byte{0xff, comment}, 1)), image.Pt(0, 0), red)
}

// pressProfile is the profile of a press on which any cyan ink comes out as the red of sRGB.
func pressProfile() []byte {
	var ramp, corners []byte
	for i := range 256 {
		ramp = append(ramp, byte(i))
	}
	corners = slices.Concat(bytes.Repeat([]byte{255, 128, 128}, 8), bytes.Repeat([]byte{138, 209, 198}, 8)) // White and red, in Lab.
	table := slices.Concat([]byte("mft1"), u32(0), []byte{4, 3, 2, 0}, u32(1<<16, 0, 0, 0, 1<<16, 0, 0, 0, 1<<16), bytes.Repeat(ramp, 4), corners, bytes.Repeat(ramp, 3))
	return profileOf("prtr", "CMYK", "Lab ", append([]byte("A2B0"), table...), append([]byte("A2B1"), table...))
}

func TestCMYKFollowsItsProfile(t *testing.T) {
	need(t, "vips")
	// Adobe stores CMYK inverted. YCCK is the YCbCr of the inks themselves, with black inverted.
	for transform, cyan := range map[byte][]byte{0: {0, 255, 255, 255}, 2: append(slices.Clone(redInYCbCr), 255)} {
		adobe := jpegSegment(adobeSegment, append([]byte("Adobe\x00\x64\x00\x00\x00\x00"), transform))
		content := drawnJPEG(700, 32, []byte{0x11, 0x11, 0x11, 0x11}, cyan, adobe, jpegProfile(pressProfile()))
		wantEverywhere(t, prepared(t, content), image.Pt(0, 0), red)
		damagedProfile := drawnJPEG(8, 8, []byte{0x11, 0x11, 0x11, 0x11}, cyan, adobe, jpegProfile([]byte("colours")))
		if got := pixelAt(decoded(t, prepared(t, damagedProfile).Body), 1, 1); got.R > 40 || got.B < 200 {
			t.Errorf("with a damaged profile, cyan is %v", got)
		}

		t.Run("without vips it is still accepted", func(t *testing.T) {
			t.Setenv("PATH", "")
			wantEverywhere(t, prepared(t, content), image.Pt(0, 0), color.RGBA{0, 255, 255, 255})
		})
	}
}

func TestUnsupportedJPEGIsNotCalledDamaged(t *testing.T) {
	need(t, "vips")
	frame := func(to ...byte) []byte {
		return bytes.Replace(plainJPEG(marked(64, 32)), []byte{0xff, baselineFrame, 0, 17, 8, 0, 32}, to, 1)
	}
	for cause, content := range map[string][]byte{
		"lossless":      frame(0xff, 0xc3, 0, 17, 8, 0, 32),
		"8 bits":        frame(0xff, extendedFrame, 0, 17, 12, 0, 32),
		"height":        frame(0xff, baselineFrame, 0, 17, 8, 0, 0),
		"cannot decode": drawnJPEG(48, 48, []byte{0x31, 0x21, 0x21}, redInYCbCr),
	} {
		if got := refused(t, New(), bytes.NewReader(content)); !strings.Contains(got.Message, cause) || strings.Contains(got.Message, "damaged") {
			t.Errorf("got %v (%v), want %q", got, got.Cause, cause)
		}
	}
}
