package prepare

import (
	"image"

	"golang.org/x/image/draw"
)

// scalingMemory is the most memory that making the previews needs.
const scalingMemory = 44 << 20

// fit reduces a size to at most that many pixels a side.
func fit(size image.Point, side int) image.Point {
	long := max(size.X, size.Y, side)
	scale := func(length int) int { return max(1, (length*side+long/2)/long) }
	return image.Pt(scale(size.X), scale(size.Y))
}

// shrink returns a smaller copy. It first averages the picture down to at most twice that size, because
// interpolation reads only the four nearest pixels and would skip the others.
func shrink(picture image.Image, canvas image.Rectangle, size image.Point) *image.RGBA {
	rough := average(picture, canvas, divideUp(max(canvas.Dx(), canvas.Dy()), 2*max(size.X, size.Y)))
	if rough.Rect.Size() == size {
		return rough
	}
	small := image.NewRGBA(image.Rectangle{Max: size})
	draw.ApproxBiLinear.Scale(small, small.Rect, rough, rough.Rect, draw.Src, nil)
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
