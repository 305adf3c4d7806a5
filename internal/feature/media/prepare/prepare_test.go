package prepare

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kith/kith/internal/base/fault"
)

const mp4Header = "\x00\x00\x00\x18ftypisom\x00\x00\x00\x00isommp41"

func TestOtherFilesAreRefusedWithTheKindsNamed(t *testing.T) {
	files := []string{
		"", `<svg xmlns="http://www.w3.org/2000/svg"/>`, "<html><script>1</script></html>",
		"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic", "\x00\x00\x00\x18ftypavif\x00\x00\x00\x00mif1avif",
		strings.Replace(string(plainPNG(marked(8, 8))), "IDAT", "IDAT\x00", 1),
	}
	for _, sample := range samples() {
		whole := string(sample[1])
		files = append(files, whole[:20], whole[:len(whole)/2], whole[:len(whole)-5])
	}
	for _, content := range files {
		if got := refused(t, New(), strings.NewReader(content)); got.Code != fault.BadUserInput || !strings.Contains(got.Message, accepted) {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestEndlessUploadStopsAtItsLimit(t *testing.T) {
	got := refused(t, New(), io.MultiReader(strings.NewReader("GIF89a"),
		io.LimitReader(rand.NewChaCha8([32]byte{}), MaxImageBytes), iotest.ErrReader(errors.New("read too far"))))
	if got.Code != fault.LimitExceeded || got.Limit != MaxImageBytes {
		t.Errorf("got %v", got)
	}
}

func TestBrokenUploadIsTheSendersFault(t *testing.T) {
	got := refused(t, New(), io.MultiReader(strings.NewReader("GIF89a"+strings.Repeat("x", 9000)), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if got.Code != fault.BadUserInput || !errors.Is(got, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", got)
	}
}

func TestVideoWithoutFFmpeg(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got := refused(t, New(), strings.NewReader(mp4Header)); got.Code != fault.BadUserInput || !strings.Contains(got.Message, "ffmpeg") {
		t.Errorf("got %v", got)
	}
}

func TestCheckDeclared(t *testing.T) {
	p := &Preparer{ffmpeg: "ffmpeg"}
	must(t, errors.Join(p.CheckDeclared("IMAGE/JPEG", MaxImageBytes), p.CheckDeclared("video/webm; codecs=vp9", MaxVideoBytes)))
	for err, want := range map[error]fault.Code{
		p.CheckDeclared("image/svg+xml", 1): fault.BadUserInput, p.CheckDeclared("image/png", 0): fault.BadUserInput,
		p.CheckDeclared("image/png", MaxImageBytes+1): fault.LimitExceeded, p.CheckDeclared("video/mp4", MaxVideoBytes+1): fault.LimitExceeded,
	} {
		if !fault.Is(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// need skips the test unless the programs are installed, or fails it where they have to be.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if lookFor(program) != "" {
			continue
		}
		if os.Getenv("KITH_TEST_REQUIRE_SERVERS") == "1" {
			t.Fatalf("KITH_TEST_REQUIRE_SERVERS=1, but %s is not on the PATH", program)
		}
		t.Skipf("%s is not on the PATH", program)
	}
}

// watchTemporaryFiles fails the test if it leaves any.
func watchTemporaryFiles(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
}

func prepared(t *testing.T, content []byte) *File {
	t.Helper()
	watchTemporaryFiles(t)
	file, err := New().Prepare(t.Context(), 1, bytes.NewReader(content))
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	for _, part := range file.parts() {
		b, err := io.ReadAll(part)
		if err != nil || int64(len(b)) != part.Size || bytes.Contains(b, []byte(secret)) {
			t.Errorf("%s: read %d of %d bytes, secret at %d: %v", part.ContentType, len(b), part.Size, bytes.Index(b, []byte(secret)), err)
		}
	}
	return file
}

func refused(t *testing.T, p *Preparer, r io.Reader) *fault.Error {
	t.Helper()
	watchTemporaryFiles(t)
	_, err := p.Prepare(t.Context(), 1, r)
	known, ok := errors.AsType[*fault.Error](err)
	if !ok || known.Field != "file" {
		t.Fatalf("got %v, want a refusal of file", err)
	}
	return known
}

func bytesOf(t *testing.T, part *Part) []byte {
	t.Helper()
	b, err := io.ReadAll(part.content())
	must(t, err)
	return b
}

func decoded(t *testing.T, part *Part) image.Image {
	t.Helper()
	picture, format, err := image.Decode(part.content())
	if err != nil || "image/"+format != part.ContentType {
		t.Fatalf("%s decodes as %q: %v", part.ContentType, format, err)
	}
	return picture
}

// wantColour looks at the middle of a quarter.
func wantColour(t *testing.T, picture image.Image, quarter image.Point, want color.RGBA) {
	t.Helper()
	size := picture.Bounds().Size()
	got := color.RGBAModel.Convert(picture.At(size.X*(1+2*quarter.X)/4, size.Y*(1+2*quarter.Y)/4)).(color.RGBA)
	differs := func(a, b uint8) bool { return max(a, b)-min(a, b) > 13 }
	if differs(got.R, want.R) || differs(got.G, want.G) || differs(got.B, want.B) || differs(got.A, want.A) {
		t.Errorf("quarter %v: got %v, want %v", quarter, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
