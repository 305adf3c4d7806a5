package prepare

import (
	"image/color"
	"math"
)

// The numbers that ITU-T H.273 gives to primaries and to transfer functions.
const (
	primariesBT2020    = 9
	primariesDCIP3     = 11
	primariesDisplayP3 = 12

	transferLinear = 8
	transferPQ     = 16
	transferHLG    = 18
)

const (
	// whiteNits is the brightness of white paper in HDR, by ITU-R BT.2408.
	whiteNits = 203
	// hlgPeakNits is that of the display for which HLG is defined.
	hlgPeakNits = 1000
	// knee is the share of white above which the light of an HDR picture is compressed.
	knee = 0.7
)

// colourSpace is that of a HEIF image or a video. Unknown numbers count as sRGB, as in browsers.
type colourSpace struct{ primaries, transfer int64 }

func (s colourSpace) isHDR() bool { return s.transfer == transferPQ || s.transfer == transferHLG }

func (s colourSpace) isSRGB() bool {
	return s.matrix() == colourSpace{}.matrix() && !s.isHDR() && s.transfer != transferLinear
}

// matrix turns linear light in the space's primaries into that of sRGB.
func (s colourSpace) matrix() [3][3]float64 {
	switch s.primaries {
	case primariesBT2020:
		return [3][3]float64{{1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}}
	case primariesDisplayP3, primariesDCIP3:
		return [3][3]float64{{1.2249, -0.2249, 0}, {-0.0421, 1.0421, 0}, {-0.0196, -0.0786, 1.0983}}
	}
	return [3][3]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
}

// light turns a signal from 0 to 1 into linear light, of which white has 1.
func (s colourSpace) light(signal float64) float64 {
	switch s.transfer {
	case transferLinear:
		return signal
	case transferPQ:
		p := math.Pow(signal, 1/78.84375)
		return math.Pow(max(p-0.8359375, 0)/(18.8515625-18.6875*p), 1/0.1593017578125) * 10_000 / whiteNits
	case transferHLG:
		scene := signal * signal / 3
		if signal > 0.5 {
			scene = (math.Exp((signal-0.55991073)/0.17883277) + 0.28466892) / 12
		}
		// The standard applies this gamma to the luminance. Applied to each channel, it fits in a table.
		return math.Pow(scene, 1.2) * hlgPeakNits / whiteNits
	}
	if signal <= 0.04045 {
		return signal / 12.92
	}
	return math.Pow((signal+0.055)/1.055, 2.4)
}

// toSRGB returns a function that converts a pixel, and tone-maps it if the space is HDR.
func (s colourSpace) toSRGB() func(color.NRGBA) color.NRGBA {
	if s.isSRGB() {
		return func(c color.NRGBA) color.NRGBA { return c }
	}
	const steps = 1 << 13
	var light [256]float64
	for signal := range light {
		light[signal] = s.light(float64(signal) / 255)
	}
	var signal [steps + 1]uint8
	for step := range signal {
		l := float64(step) / steps
		if l <= 0.0031308 {
			signal[step] = uint8(255*12.92*l + 0.5)
		} else {
			signal[step] = uint8(255*(1.055*math.Pow(l, 1/2.4)-0.055) + 0.5)
		}
	}
	m, hdr := s.matrix(), s.isHDR()
	return func(c color.NRGBA) color.NRGBA {
		var rgb [3]float64
		for i := range rgb {
			rgb[i] = m[i][0]*light[c.R] + m[i][1]*light[c.G] + m[i][2]*light[c.B]
		}
		// All channels are dimmed alike, so that a highlight keeps its hue.
		scale := float64(steps)
		if brightest := max(rgb[0], rgb[1], rgb[2]); hdr && brightest > knee {
			over := (brightest - knee) / (1 - knee)
			scale *= (knee + (1-knee)*over/(1+over)) / brightest
		}
		encode := func(l float64) uint8 { return signal[max(0, min(steps, int(l*scale)))] }
		return color.NRGBA{encode(rgb[0]), encode(rgb[1]), encode(rgb[2]), c.A}
	}
}
