package prepare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/kith/kith/internal/base/scratch"
)

const (
	// vipsMemory is what vips needs beside the decoder's copies of the image: its libraries, and some rows.
	vipsMemory = 96 << 20
	// vipsHardLimit stops a file whose headers understate its size. It counts reserved memory, such as the
	// stacks of threads, and so is above largestDecoding.
	vipsHardLimit = largestDecoding * 3 / 2
)

// conversion describes an image that vips turns into a plain JPEG or PNG in sRGB.
type conversion struct {
	// what names such images in errors.
	what string
	// options go to vips's loader, each after a comma.
	options string
	// bytesPerPixel is the most memory that the loader needs for each pixel.
	bytesPerPixel float64
	alpha         bool
	// profile names vips's own profile for the image's colours, "srgb" or "cmyk", if the image has one embedded. It
	// stands in for an embedded profile that is damaged.
	profile string
	// optional is set if Go can decode the image too, though in less exact colours.
	optional bool
}

func (c *conversion) arguments(input, output string) []string {
	// Read in order, an image is not first unpacked into a temporary file.
	input += "[access=sequential" + c.options + "]"
	if c.profile == "" {
		return []string{"colourspace", input, output, "srgb"}
	}
	return []string{"icc_transform", input, output, "srgb", "--embedded", "--input-profile=" + c.profile}
}

// convert runs vips. The result has no metadata and no colour profile.
func (p *Preparer) convert(ctx context.Context, work *workspace, from *Part, l layout) (*Part, kind, error) {
	c := l.conversion
	if p.vips == "" {
		return nil, kind{}, errNoVips("file", c.what)
	}
	release, err := p.reserve(ctx, work.owner, l.bytesFor(c.bytesPerPixel)+vipsMemory)
	if err != nil {
		return nil, kind{}, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()

	// A name that is only a suffix means the standard output.
	k, output := kind{contentType: "image/jpeg", strip: stripJPEG}, fmt.Sprintf(".jpg[Q=%d,subsample-mode=on,strip]", bodyQuality)
	if c.alpha {
		k, output = kind{contentType: "image/png", strip: stripPNG}, ".png[strip]"
	}
	converted, err := work.create(k.contentType, func(to *scratch.File) error {
		cmd := exec.CommandContext(ctx, p.vips) //nolint:gosec // It was found on the PATH, and no argument comes from the upload.
		cmd.Args = append(cmd.Args, c.arguments(from.ShareWith(cmd), output)...)
		// vips picks a loader by content. Those that it does not trust, such as ImageMagick, stay off.
		cmd.Env = append(os.Environ(), "VIPS_BLOCK_UNTRUSTED=1", "VIPS_CONCURRENCY=1", "MALLOC_ARENA_MAX=1", "LC_ALL=C")
		cmd.Stdout = to.File
		log, err := execute(ctx, cmd, vipsHardLimit)
		return vipsFailure(c.what, log, err)
	})
	return converted, k, err
}

// vipsFailure returns the cause of a run's failure, or nil.
func vipsFailure(what string, log logTail, err error) error {
	switch {
	// libjpeg fills in what a file lacks, and only warns.
	case log.mentions("premature end", "Premature end"):
		return damaged(fmt.Errorf("vips: %s", log.lastLines()))
	case err == nil:
		return nil
	case log.mentions("bad_alloc", "out of memory", "Memory allocation error", "Insufficient memory"):
		return errTooLargeToDecode()
	case !errors.Is(err, errRejected):
		return err
	case log.mentions("not a known file format", "Unsupported codec", "No decoding plugin"):
		return unsupported("This server's vips has no decoder for "+what+". Its operator can install "+vipsPackages+".", err)
	case log.mentions("Unsupported", "not implemented", "not supported"):
		return unsupported("file uses a feature of "+what+" that this server cannot decode.", err)
	}
	return damaged(err)
}
