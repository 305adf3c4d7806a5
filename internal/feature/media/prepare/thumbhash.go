package prepare

import (
	"encoding/base64"
	"image"
	"math"
)

// thumbHash returns a picture's ThumbHash (https://evanw.github.io/thumbhash/) in base64. The format holds the
// first terms of the cosine transform of four channels: lightness, yellow-blue, red-green and, if needed, alpha.
func thumbHash(picture *image.RGBA) string {
	size := picture.Rect.Size()
	planes, hasAlpha := hashPlanes(picture), !picture.Opaque()
	mostWaves := 7
	if hasAlpha {
		mostWaves = 5
	}
	waves := func(side int) int { return max(1, round(float64(mostWaves*side)/float64(max(size.X, size.Y)))) }
	across, down := waves(size.X), waves(size.Y)
	l, p, q := transform(planes[0], size, max(3, across), max(3, down)), transform(planes[1], size, 3, 3), transform(planes[2], size, 3, 3)

	var hash bitWriter
	hash.put(round(63*l.mean), 6)
	hash.put(round(31.5+31.5*p.mean), 6)
	hash.put(round(31.5+31.5*q.mean), 6)
	hash.put(round(31*l.scale), 5)
	hash.flag(hasAlpha)
	hash.put(min(across, down), 3)
	hash.put(round(63*p.scale), 6)
	hash.put(round(63*q.scale), 6)
	hash.flag(size.X > size.Y)
	channels := []spectrum{l, p, q}
	if hasAlpha {
		a := transform(planes[3], size, 5, 5)
		hash.put(round(15*a.mean), 4)
		hash.put(round(15*a.scale), 4)
		channels = append(channels, a)
	}
	for _, channel := range channels {
		for _, term := range channel.terms {
			if channel.scale > 0 {
				term = 0.5 + 0.5*term/channel.scale
			}
			hash.put(round(15*term), 4)
		}
	}
	return base64.StdEncoding.EncodeToString(hash.bytes)
}

// hashPlanes splits a picture into the four channels. Where it is transparent, its mean colour shows through.
func hashPlanes(picture *image.RGBA) (planes [4][]float64) {
	var sums [4]float64
	for i, sample := range picture.Pix {
		sums[i%4] += float64(sample)
	}
	for pixel := picture.Pix; len(pixel) > 0; pixel = pixel[4:] {
		alpha := float64(pixel[3]) / 255
		blend := func(i int) float64 { return float64(pixel[i])/255 + (1-alpha)*sums[i]/max(sums[3], 1) }
		r, g, b := blend(0), blend(1), blend(2)
		for i, sample := range [4]float64{(r + g + b) / 3, (r+g)/2 - b, r - g, alpha} {
			planes[i] = append(planes[i], sample)
		}
	}
	return planes
}

// spectrum is the cosine transform of a channel. scale is the size of the largest of its terms.
type spectrum struct {
	mean, scale float64
	terms       []float64
}

// transform computes the terms in the triangle of the lowest frequencies.
func transform(plane []float64, size image.Point, across, down int) (s spectrum) {
	wave := func(frequency, length int) []float64 {
		samples := make([]float64, length)
		for i := range samples {
			samples[i] = math.Cos(math.Pi / float64(length) * float64(frequency) * (float64(i) + 0.5))
		}
		return samples
	}
	for fy := range down {
		for fx := 0; fx*down < across*(down-fy); fx++ {
			term, alongX, alongY := 0.0, wave(fx, size.X), wave(fy, size.Y)
			for i, sample := range plane {
				term += sample * alongX[i%size.X] * alongY[i/size.X]
			}
			term /= float64(len(plane))
			if fx == 0 && fy == 0 {
				s.mean = term
			} else {
				s.terms, s.scale = append(s.terms, term), max(s.scale, math.Abs(term))
			}
		}
	}
	return s
}

func round(x float64) int { return int(math.Round(x)) }

// bitWriter packs numbers from the lowest bit up.
type bitWriter struct {
	bytes []byte
	used  int
}

func (w *bitWriter) put(value, bits int) {
	for i := range bits {
		w.flag(value>>i&1 == 1)
	}
}

func (w *bitWriter) flag(set bool) {
	if w.used%8 == 0 {
		w.bytes = append(w.bytes, 0)
	}
	if set {
		w.bytes[w.used/8] |= 1 << (w.used % 8)
	}
	w.used++
}
