package prepare

import (
	"errors"
	"io"
	"io/fs"
	"mime"

	"github.com/gabriel-vasile/mimetype"

	"github.com/kith/kith/internal/base/fault"
)

// The limits on an upload.
const (
	MaxImageBytes = 25 << 20
	MaxVideoBytes = 200 << 20
	MaxPixels     = 110_000_000

	// maxSide is the longest side that a JPEG can have. It applies to all formats, because decoders buffer
	// whole rows and the memory estimate assumes that those buffers are small.
	maxSide = 65_535
)

const accepted = "Send a JPEG, PNG, GIF or WebP image, or an MP4, MOV or WebM video."

// kind is an accepted format: an image if it has strip, else a video.
type kind struct {
	contentType string
	// strip copies only the data that is needed to draw the image, and returns the image's layout.
	strip func(w io.Writer, source *io.SectionReader) (layout, error)
	// demuxer and muxer are ffmpeg's names for the container.
	demuxer, muxer string
}

// kindOf matches exact types and not their parent types, because the sniffer treats HEIC as a subtype of MP4.
func kindOf(contentType string) (kind, bool) {
	switch name, _, _ := mime.ParseMediaType(contentType); name {
	case "image/jpeg", "image/jpg":
		return kind{contentType: "image/jpeg", strip: stripJPEG}, true
	case "image/png", "image/apng", "image/vnd.mozilla.apng":
		return kind{contentType: "image/png", strip: stripPNG}, true
	case "image/gif":
		return kind{contentType: name, strip: stripGIF}, true
	case "image/webp":
		return kind{contentType: name, strip: stripWebP}, true
	case "video/mp4", "video/x-m4v":
		return kind{contentType: "video/mp4", demuxer: "mov", muxer: "mp4"}, true
	case "video/quicktime":
		return kind{contentType: name, demuxer: "mov", muxer: "mov"}, true
	case "video/webm":
		return kind{contentType: name, demuxer: "matroska", muxer: "webm"}, true
	}
	return kind{}, false
}

func sniff(head []byte) (kind, bool) { return kindOf(mimetype.Detect(head).String()) }

// CheckDeclared validates the type and size that a sender declares. Its errors name the field "contentType"
// or "size". Prepare does not rely on it.
func (p *Preparer) CheckDeclared(contentType string, size int64) error {
	k, ok := kindOf(contentType)
	switch {
	case !ok:
		return fault.BadInput("contentType", "contentType is not a kind that is accepted. "+accepted)
	case k.isVideo() && !p.AcceptsVideo():
		return errNoVideo("contentType")
	case size <= 0:
		return fault.BadInput("size", "size must be at least 1 byte.")
	}
	return k.checkSize("size", size)
}

func (k kind) isVideo() bool { return k.strip == nil }

func (k kind) limit() int64 {
	if k.isVideo() {
		return MaxVideoBytes
	}
	return MaxImageBytes
}

func (k kind) checkSize(field string, size int64) error {
	if size > k.limit() {
		return fault.TooMuch(field, int(k.limit()), "A file of this kind may have at most %d MiB. Send a smaller one.", k.limit()>>20)
	}
	return nil
}

func checkPixels(width, height int64) error {
	switch {
	case width <= 0 || height <= 0:
		return errMalformed
	case width > MaxPixels/height:
		return fault.TooMuch("file", MaxPixels, "An image may have at most %d megapixels. Send a smaller one.", MaxPixels/1_000_000)
	case max(width, height) > maxSide:
		return fault.TooMuch("file", maxSide, "An image may have at most %d pixels on a side. Send a smaller one.", maxSide)
	}
	return nil
}

func errNoVideo(field string) error {
	return fault.BadInput(field, "This server takes no video, because ffmpeg is not installed on it. Send a JPEG, PNG, GIF or WebP image.")
}

func refusal(reason string, cause error) error {
	return &fault.Error{Code: fault.BadUserInput, Field: "file", Message: reason + " " + accepted, Cause: cause}
}

// damaged reports a failure to read the upload as bad input. Disk errors and errors that already have a code
// are returned unchanged.
func damaged(err error) error {
	_, known := errors.AsType[*fault.Error](err)
	if _, disk := errors.AsType[*fs.PathError](err); known || disk {
		return err
	}
	return refusal("file is damaged, cut short or encoded in a way that cannot be read.", err)
}
