package prepare

import (
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

const measuredFile = "KITH_TEST_MEASURED_FILE"

// Each image is prepared in a process of its own, whose peak is added to that of vips.
func TestLargeImagesStayWithinTheStatedMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("decoding takes seconds")
	}
	need(t, "vips")
	turned := jpegSegment(exifSegment, append([]byte(exifHeader), exif(binary.BigEndian, 6)...))
	tile := coded(t, marked(512, 512), hevc+fullRange).with(boxOf("colr", []byte("prof"), displayP3()))
	for name, content := range map[string][]byte{
		"12240x16320": drawnJPEG(16320, 12240, []byte{0x22, 0x11, 0x11}, redInYCbCr, turned),
		"6048x8064":   heifOf(grid(8064, 6048, 16, slices.Repeat([]item{tile}, 16*12), tile.properties[2], boxOf("irot", []byte{3}))...),
		"6000x4000":   heifOf(coded(t, marked(6000, 4000), hevc+"-pix_fmt yuv422p10le")),
	} {
		path := filepath.Join(t.TempDir(), "photo")
		must(t, os.WriteFile(path, content, 0o600))
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestMeasuredProcess$") //nolint:gosec // The test binary itself.
		cmd.Env = append(os.Environ(), measuredFile+"="+path)
		output, err := cmd.CombinedOutput()
		var size image.Point
		var own, vips int64
		if _, scanErr := fmt.Sscan(string(output), &size.X, &size.Y, &own, &vips); err != nil || scanErr != nil {
			t.Fatalf("%s: %v\n%s", name, err, output)
		}
		t.Logf("%s: %d MiB in Kith, %d MiB in vips", name, own>>20, vips>>20)
		if fmt.Sprintf("%dx%d", size.X, size.Y) != name || own+vips > largestDecoding {
			t.Errorf("%s came out as %v, or took too much", name, size)
		}
	}
}

// TestMeasuredProcess is the process that the test above starts.
func TestMeasuredProcess(t *testing.T) {
	path := os.Getenv(measuredFile)
	if path == "" {
		return
	}
	content, err := os.ReadFile(path) //nolint:gosec // The test above wrote it.
	must(t, err)
	file := prepared(t, content)
	var own, children syscall.Rusage
	must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	must(t, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children))
	_, err = fmt.Fprintln(os.Stdout, file.Width, file.Height, own.Maxrss<<10, children.Maxrss<<10)
	must(t, err)
}
