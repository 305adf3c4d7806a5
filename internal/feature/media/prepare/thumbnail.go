package prepare

import (
	"image"

	"golang.org/x/image/draw"
)

const (
	thumbnailSide = 640
	// scalingMemory is the most memory that thumbnail needs.
	scalingMemory = 36 << 20
)

// thumbnail shrinks in two steps, because the smooth scaler takes 32 bytes for
// each row of the source times each column of the result.
func thumbnail(picture image.Image, canvas image.Rectangle) *image.RGBA {
	long := max(canvas.Dx(), canvas.Dy())
	rough := average(picture, canvas, divideUp(long, 2*thumbnailSide))
	if long <= thumbnailSide {
		return rough
	}
	scale := func(side int) int { return max(1, (side*thumbnailSide+long/2)/long) }
	small := image.NewRGBA(image.Rect(0, 0, scale(canvas.Dx()), scale(canvas.Dy())))
	draw.BiLinear.Scale(small, small.Rect, rough, rough.Rect, draw.Src, nil)
	return small
}

// average shrinks the picture by replacing each square of n by n pixels with its mean. It reads one row at a
// time.
func average(picture image.Image, canvas image.Rectangle, n int) *image.RGBA {
	width, height := canvas.Dx(), canvas.Dy()
	out := image.NewRGBA(image.Rect(0, 0, divideUp(width, n), divideUp(height, n)))
	row, sums := image.NewRGBA(image.Rect(0, 0, width, 1)), make([]int, out.Stride)
	for top := 0; top < height; top += n {
		rows := min(n, height-top)
		clear(sums)
		for y := top; y < top+rows; y++ {
			clear(row.Pix)
			draw.Draw(row, row.Rect, picture, canvas.Min.Add(image.Pt(0, y)), draw.Src)
			addRow(sums, row.Pix, n)
		}
		for i, sum := range sums {
			columns := min(n, width-i/4*n)
			out.Pix[top/n*out.Stride+i] = uint8(sum / (rows * columns)) //nolint:gosec // A mean of bytes.
		}
	}
	return out
}

func addRow(sums []int, pixels []byte, n int) {
	for ; len(pixels) > 0; sums = sums[4:] {
		for range min(n, len(pixels)/4) {
			sums[0] += int(pixels[0])
			sums[1] += int(pixels[1])
			sums[2] += int(pixels[2])
			sums[3] += int(pixels[3])
			pixels = pixels[4:]
		}
	}
}

func divideUp(a, b int) int { return (a + b - 1) / b }
