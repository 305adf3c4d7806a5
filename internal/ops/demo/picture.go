package demo

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
)

// scenery is the colours of a picture: its sky from top to horizon, its sun, and its nearest hill.
type scenery struct {
	altText                    string
	zenith, horizon, sun, land uint32
}

const pictureWidth, pictureHeight = 720, 450

func blend(from, to uint32, share float64) uint32 {
	var mixed uint32
	for shift := 0; shift < 24; shift += 8 {
		mixed |= uint32(float64(from>>shift&0xff)*(1-share)+float64(to>>shift&0xff)*share) << shift
	}
	return mixed
}

// paint draws a landscape, so that the demo has pictures without shipping any.
func (s scenery) paint() (io.Reader, error) {
	picture, seed := image.NewRGBA(image.Rect(0, 0, pictureWidth, pictureHeight)), float64(s.land%97)
	for column := range pictureWidth {
		x := float64(column)
		var ridges [4]float64
		for n := range ridges {
			depth := float64(n)
			ridges[n] = 240 + 48*depth + 22*math.Sin(x/(90+25*depth)+seed*(depth+1)) + 8*math.Sin(x/37+seed+depth)
		}
		for row := range pictureHeight {
			y := float64(row)
			shade := blend(blend(s.zenith, s.horizon, min(y/280, 1)), s.sun, coverage(46-math.Hypot(x-200-3*seed, y-165)))
			for n, ridge := range ridges {
				shade = blend(shade, blend(s.horizon, s.land, float64(n+1)/4), coverage(y-ridge))
			}
			picture.SetRGBA(column, row, color.RGBA{uint8(shade >> 16 & 0xff), uint8(shade >> 8 & 0xff), uint8(shade & 0xff), 0xff})
		}
	}
	var encoded bytes.Buffer
	return &encoded, jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 90})
}

// coverage returns how much of a pixel lies inside a shape, given its distance from the edge. It is used for
// antialiasing.
func coverage(distance float64) float64 { return min(max(distance, 0), 1) }
