package prepare

import (
	"bytes"
	"errors"
	"io"
)

// camcorderData is the UUID under which AVCHD camcorders write their location, date and settings into H.264
// itself, as a message of supplemental information (SEI). ffmpeg can only remove all such messages, and players
// need some of the others in order to seek.
const camcorderData = "\x17\xee\x8c\x60\xf8\x4d\x11\xd9\x8c\xd6\x08\x00\x20\x0c\x9a\x66"

// messageMargin is more than such a message takes, with its header.
const messageMargin = 4 << 10

// blankCamcorderData overwrites those messages in a video, without changing any length.
func blankCamcorderData(video *Part) error {
	const step = 1 << 20
	buffer := make([]byte, step+2*messageMargin)
	for start := int64(0); start < video.Size; start += step {
		n, err := video.ReadAt(buffer, start)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		// Windows overlap, so each message is whole in one. Blanking it twice does no harm.
		if window := buffer[:n]; blankMessages(window) {
			if _, err := video.WriteAt(window, start); err != nil {
				return err
			}
		}
	}
	return nil
}

func blankMessages(window []byte) (found bool) {
	for at := 0; ; {
		skipped := bytes.Index(window[at:], []byte(camcorderData))
		if skipped < 0 {
			return found
		}
		size := messageSize(window[:at+skipped])
		at += skipped + len(camcorderData)
		at += blank(window[at:], size-len(camcorderData))
		found = true
	}
}

// messageSize reads the header that ends before a message's UUID: the type 5, then bytes that add up to the size,
// of which all but the last are 255. It returns zero if there is no such header.
func messageSize(before []byte) int {
	if len(before) == 0 {
		return 0
	}
	last := len(before) - 1
	rest := bytes.TrimRight(before[:last], "\xff")
	if !bytes.HasSuffix(rest, []byte{5}) {
		return 0
	}
	return 255*(last-len(rest)) + int(before[last])
}

// blank overwrites count bytes of a message, and returns how many bytes of data that took. H.264 puts a 3 after
// two zeros where needed, which is not counted. So zeros and those threes have to stay.
func blank(data []byte, count int) (taken int) {
	for zeros := 0; count > 0 && taken < len(data); taken++ {
		switch b := data[taken]; {
		case b == 0:
			zeros, count = zeros+1, count-1
		case b == 3 && zeros >= 2:
			zeros = 0
		default:
			data[taken], zeros, count = 0xff, 0, count-1
		}
	}
	return taken
}
