package prepare

import (
	"image"
	"image/color"
)

// corrected shows a picture upright and in sRGB. It works out each pixel when it is asked for it, which is
// slower than making a copy but takes no memory.
type corrected struct {
	source image.Image
	bounds image.Rectangle
	turn   orientation
	toSRGB func(color.NRGBA) color.NRGBA
	// pixel is what At last returned. Returning a pointer to it saves an allocation for each pixel.
	pixel color.NRGBA
}

func correct(source image.Image, turn orientation, colours colourSpace) *corrected {
	return &corrected{source: source, bounds: image.Rectangle{Max: turn.size(source.Bounds().Size())}, turn: turn, toSRGB: colours.toSRGB()}
}

func (c *corrected) Bounds() image.Rectangle { return c.bounds }
func (c *corrected) ColorModel() color.Model { return color.NRGBAModel }
func (c *corrected) Opaque() bool            { return isOpaque(c.source) }

// At returns a colour that is valid until the next call.
func (c *corrected) At(x, y int) color.Color {
	if c.turn.transpose {
		x, y = y, x
	}
	stored := c.source.Bounds()
	if c.turn.flipX {
		x = stored.Dx() - 1 - x
	}
	if c.turn.flipY {
		y = stored.Dy() - 1 - y
	}
	c.pixel = c.toSRGB(pixelAt(c.source, stored.Min.X+x, stored.Min.Y+y))
	return &c.pixel
}

func pixelAt(picture image.Image, x, y int) color.NRGBA {
	if photo, ok := picture.(*image.YCbCr); ok {
		p := photo.YCbCrAt(x, y)
		r, g, b := color.YCbCrToRGB(p.Y, p.Cb, p.Cr)
		return color.NRGBA{r, g, b, 255}
	}
	pixel, _ := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
	return pixel
}

func isOpaque(picture image.Image) bool {
	known, ok := picture.(interface{ Opaque() bool })
	return ok && known.Opaque()
}
