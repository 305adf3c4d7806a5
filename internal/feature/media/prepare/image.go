package prepare

import (
	"bufio"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"runtime/debug"

	"github.com/kith/kith/internal/base/id"
)

const (
	decodingBudget = 256 << 20
	// largeDecoding is the memory above which an image counts as large. An ordinary phone's JPEG needs less.
	largeDecoding = decodingBudget / 4
	// largestDecoding is the most memory that one image may need. It allows a phone's JPEG of MaxPixels.
	largestDecoding = 512 << 20

	bodyQuality = 90
)

func (p *Preparer) prepareImage(ctx context.Context, work *workspace, k kind, original *Part, file *File) error {
	stripped, l, err := strip(work, k, original)
	if err != nil {
		return err
	}
	if !l.needsConversion(p.vips != "") {
		err := p.render(ctx, work, stripped, l, file)
		// Go's decoder is the judge of which JPEGs it supports.
		_, beyondGo := errors.AsType[jpeg.UnsupportedError](err)
		_, malformed := errors.AsType[jpeg.FormatError](err)
		if !beyondGo && (!malformed || !l.hasRestarts) {
			return err
		}
	}
	converted, k, err := p.convert(ctx, work, stripped, l)
	if err != nil {
		return err
	}
	stripped, plain, err := strip(work, k, converted)
	if err != nil {
		return err
	}
	plain.orientation, plain.colours = l.orientation, l.colours
	return p.render(ctx, work, stripped, plain, file)
}

func strip(work *workspace, k kind, original *Part) (stripped *Part, l layout, err error) {
	stripped, err = work.write(k.contentType, func(w io.Writer) (err error) {
		l, err = k.strip(w, original.content())
		return err
	})
	if err != nil {
		return nil, l, damaged(err)
	}
	return stripped, l, nil
}

// reserve waits until an image may take that much memory.
func (p *Preparer) reserve(ctx context.Context, owner id.ID, memory int64) (release func(), err error) {
	if memory > largestDecoding {
		return nil, errTooLargeToDecode()
	}
	leave := func() {}
	if memory > largeDecoding {
		if !p.largeImages.Take(owner, ctx.Done()) {
			return nil, busy(ctx.Err())
		}
		leave = func() { p.largeImages.Release(owner) }
	}
	// An image larger than the budget takes all of it. Waiters are served in
	// order, so small ones cannot starve it.
	weight := min(memory, decodingBudget)
	if err := p.memory.Acquire(ctx, weight); err != nil {
		leave()
		return nil, busy(err)
	}
	return func() { p.memory.Release(weight); leave() }, nil
}

// render decodes a stripped image, and makes the file's previews and body.
func (p *Preparer) render(ctx context.Context, work *workspace, stripped *Part, l layout, file *File) error {
	release, err := p.reserve(ctx, work.owner, l.memory())
	if err != nil {
		return err
	}
	defer release()
	if l.memory() > decodingBudget/2 {
		// Without this, the garbage collector may still hold this image while the next is decoded.
		defer debug.FreeOSMemory()
	}
	picture, err := l.decode(bufio.NewReader(stripped.content()))
	if _, known := errors.AsType[png.UnsupportedError](err); known {
		return unsupported("file uses a feature of PNG that cannot be decoded.", err)
	} else if err != nil {
		return damaged(err)
	}
	if err := makePreviews(work, picture, l, file); err != nil || file.Video {
		return err
	}
	file.Body, err = makeBody(work, stripped, picture, l)
	return err
}

// makeBody returns the stripped file, unless the picture has to be encoded again.
func makeBody(work *workspace, stripped *Part, picture image.Image, l layout) (*Part, error) {
	switch {
	case l.turnsInCopy():
		picture = l.turn().apply(picture)
	case !l.turn().isUpright() || !l.colours.isSRGB():
		picture = correct(picture, l.turn(), l.colours)
	case !l.mayHaveTrailer:
		return stripped, nil
	}
	return encode(work, picture, l.lossless, bodyQuality, l.profile)
}
