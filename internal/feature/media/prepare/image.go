package prepare

import (
	"bufio"
	"context"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"runtime/debug"

	"github.com/kith/kith/internal/base/fault"
)

const (
	decodingBudget = 256 << 20
	// largeDecoding is the memory above which an image counts as large. An ordinary phone photo needs less.
	largeDecoding = decodingBudget / 4
	// largestDecoding is the most memory that one image may need. It allows a plain JPEG or PNG of MaxPixels.
	largestDecoding = 512 << 20
	// turningBytesPerPixel is the extra memory for rotating an image: one RGBA copy and one rotated copy.
	turningBytesPerPixel = 8

	bodyQuality      = 90
	thumbnailQuality = 80
	// largestThumbnailProfile is the largest colour profile that is copied to a thumbnail. The profiles of
	// phones and screens fit.
	largestThumbnailProfile = 8 << 10
)

// layout is what an image's headers say, read without decoding it.
type layout struct {
	// canvas is the part of the decoded image's plane that is shown. The first
	// frame of an animation need not fill it.
	canvas      image.Rectangle
	orientation orientation
	animated    bool
	lossless    bool
	// bytesPerPixel is the most memory that decode needs for each pixel.
	bytesPerPixel float64
	// turnsInPlanes is set if the image can be rotated in its YCbCr planes. That makes one copy, of at most
	// three bytes a pixel.
	turnsInPlanes bool
	// profile is the JPEG segments that hold an RGB colour profile.
	profile []byte
	// decode returns the first frame of the stripped file.
	decode func(stripped io.Reader) (image.Image, error)
}

// turn returns the rotation and flips to apply. An animation gets none, because re-encoding would keep only
// its first frame.
func (l layout) turn() orientation {
	if l.animated {
		return orientation{}
	}
	return l.orientation
}

func (l layout) memory() int64 {
	perPixel := l.bytesPerPixel
	switch {
	case l.turn().isUpright():
	case l.turnsInPlanes:
		perPixel += min(perPixel, 3)
	default:
		perPixel += turningBytesPerPixel
	}
	return int64(perPixel*float64(l.canvas.Dx())*float64(l.canvas.Dy())) + scalingMemory
}

func (p *Preparer) prepareImage(ctx context.Context, work *workspace, k kind, original *Part, file *File) (err error) {
	var l layout
	file.Body, err = work.write(k.contentType, func(w io.Writer) (err error) {
		l, err = k.strip(w, original.content())
		return err
	})
	if err != nil {
		return damaged(err)
	}
	if l.memory() > largestDecoding {
		return fault.TooMuch("file", largestDecoding, "This image would take more than 512 MiB to decode. Send it with fewer pixels, 8 bits a channel, or not interlaced.")
	}
	if l.memory() > largeDecoding {
		if !p.largeImages.Take(work.owner, ctx.Done()) {
			return busy(ctx.Err())
		}
		defer p.largeImages.Release(work.owner)
	}
	// An image larger than the budget takes all of it. Waiters are served in
	// order, so small ones cannot starve it.
	weight := min(l.memory(), decodingBudget)
	if err := p.memory.Acquire(ctx, weight); err != nil {
		return busy(err)
	}
	defer p.memory.Release(weight)
	if weight > decodingBudget/2 {
		// Without this, the garbage collector may still hold this image while the next is decoded.
		defer debug.FreeOSMemory()
	}
	return render(work, l, file)
}

// render makes the thumbnail, and a new body if the stripped one is not upright.
func render(work *workspace, l layout, file *File) error {
	picture, err := l.decode(bufio.NewReader(file.Body.content()))
	if err != nil {
		return damaged(err)
	}
	if o := l.turn(); !o.isUpright() {
		picture = o.apply(picture)
		l.canvas = picture.Bounds()
		if file.Body, err = encode(work, picture, l.lossless, bodyQuality, l.profile); err != nil {
			return err
		}
	}
	if len(l.profile) > largestThumbnailProfile {
		l.profile = nil
	}
	file.Width, file.Height = l.canvas.Dx(), l.canvas.Dy()
	file.Thumbnail, err = encode(work, thumbnail(picture, l.canvas), false, thumbnailQuality, l.profile)
	return err
}

// encode writes a JPEG, or a PNG if the picture must stay lossless or may have transparency.
func encode(work *workspace, picture image.Image, lossless bool, quality int, profile []byte) (*Part, error) {
	if known, ok := picture.(interface{ Opaque() bool }); lossless || !ok || !known.Opaque() {
		return work.write("image/png", func(w io.Writer) error { return png.Encode(w, picture) })
	}
	return work.write("image/jpeg", func(w io.Writer) error {
		if _, err := w.Write(append([]byte{0xff, startOfImage}, profile...)); err != nil {
			return err
		}
		return jpeg.Encode(&skipping{w, 2}, picture, &jpeg.Options{Quality: quality})
	})
}

// skipping drops the first bytes that are written to it.
type skipping struct {
	w    io.Writer
	left int
}

func (s *skipping) Write(b []byte) (int, error) {
	skipped := min(s.left, len(b))
	s.left -= skipped
	n, err := s.w.Write(b[skipped:])
	return skipped + n, err
}
