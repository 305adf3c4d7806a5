package prepare

import (
	"image"
	"io"
)

const (
	// turningBytesPerPixel is the extra memory for rotating an image: one RGBA copy and one rotated copy.
	turningBytesPerPixel = 8
	largestProfile       = 1 << 20
)

// layout is what an image's headers say, read without decoding it.
type layout struct {
	// canvas is the part of the decoded image's plane that is shown. The first
	// frame of an animation need not fill it.
	canvas      image.Rectangle
	orientation orientation
	animated    bool
	lossless    bool
	// mayHaveTrailer is set if the end of the image's data is unknown, so that the stripped file may still
	// hold what followed it.
	mayHaveTrailer bool
	// hasRestarts is set for a JPEG with restart markers. Go's decoder miscounts those in a scan of one component,
	// and then takes the file for malformed.
	hasRestarts bool
	// bytesPerPixel is the most memory that decode needs for each pixel.
	bytesPerPixel float64
	// turnsInPlanes is set if the image can be rotated in its YCbCr planes. That makes one copy, of at most
	// three bytes a pixel.
	turnsInPlanes bool
	// profile is the image's ICC profile, if it has one for RGB.
	profile []byte
	colours colourSpace
	// decode returns the first frame of the stripped file. It is nil if only vips can read the image.
	decode func(stripped io.Reader) (image.Image, error)
	// conversion is nil for the formats that are never given to vips.
	conversion *conversion
}

// turn returns the rotation and flips to apply. An animation gets none, because re-encoding would keep only
// its first frame.
func (l layout) turn() orientation {
	if l.animated {
		return orientation{}
	}
	return l.orientation
}

func (l layout) needsConversion(hasVips bool) bool {
	return l.conversion != nil && (l.decode == nil || l.memory() > largestDecoding || l.conversion.optional && hasVips)
}

func (l layout) bytesFor(perPixel float64) int64 {
	return int64(min(perPixel*float64(l.canvas.Dx())*float64(l.canvas.Dy()), 1<<60))
}

// memory returns the most that rendering the image takes.
func (l layout) memory() int64 {
	if l.turnsInCopy() {
		return l.memoryWithCopy()
	}
	return l.bytesFor(l.bytesPerPixel) + scalingMemory
}

// turnsInCopy reports whether the image is rotated the fast way, for which there must be room.
func (l layout) turnsInCopy() bool {
	return !l.turn().isUpright() && l.colours.isSRGB() && l.memoryWithCopy() <= largestDecoding
}

func (l layout) memoryWithCopy() int64 {
	if l.turnsInPlanes {
		return l.bytesFor(l.bytesPerPixel+min(l.bytesPerPixel, 3)) + scalingMemory
	}
	return l.bytesFor(l.bytesPerPixel+turningBytesPerPixel) + scalingMemory
}

// rgbProfile returns an ICC profile, or nil if it is too large or its header names other colours than RGB.
func rgbProfile(profile []byte) []byte {
	if len(profile) > largestProfile || len(profile) >= 20 && string(profile[16:20]) != "RGB " {
		return nil
	}
	return profile
}
