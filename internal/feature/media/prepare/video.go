package prepare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/kith/kith/internal/base/scratch"
)

const (
	videosAtOnce = 2
	// videoTimeout covers both runs of ffmpeg, but not the time spent waiting to start.
	videoTimeout = 2 * time.Minute
	// maxFramePixels allows 8K video, and bounds the memory of ffmpeg's decoders.
	maxFramePixels = 8192 * 4352
	// largestRemux limits the output of remux, which a file could inflate with an index that refers to the
	// same bytes many times.
	largestRemux = MaxVideoBytes + MaxVideoBytes/8
	keptLogBytes = 4 << 10

	// squarePixels is an ffmpeg filter that scales a frame to the aspect ratio in which it is shown.
	squarePixels = "scale='if(between(sar,0.25,4),round(iw*sar),iw)':ih"
)

func (p *Preparer) prepareVideo(ctx context.Context, work *workspace, k kind, original *Part, file *File) error {
	body, poster, err := p.remux(ctx, work, k, original)
	if err != nil {
		return err
	}
	var still File
	if err := p.prepareImage(ctx, work, kind{contentType: poster.ContentType, strip: stripPNG}, poster, &still); err != nil {
		return err
	}
	file.Body, file.Thumbnail, file.Width, file.Height = body, still.Thumbnail, still.Width, still.Height
	return nil
}

// remux copies the first video and audio tracks without their metadata, and extracts the first frame as a
// poster. ffmpeg does not treat rotation as metadata, so the video keeps it and the poster is upright.
func (p *Preparer) remux(ctx context.Context, work *workspace, k kind, original *Part) (body, poster *Part, err error) {
	if !p.videos.Take(work.owner, ctx.Done()) {
		return nil, nil, busy(ctx.Err())
	}
	defer p.videos.Release(work.owner)
	ctx, cancel := context.WithTimeout(ctx, videoTimeout)
	defer cancel()

	options := []string{"-map", "0:V:0", "-map", "0:a:0?", "-c", "copy", "-map_metadata", "-1", "-map_chapters", "-1",
		"-fflags", "+bitexact", "-fs", strconv.Itoa(largestRemux), "-f", k.muxer}
	if k.demuxer == "mov" {
		options = append(options, "-movflags", "+faststart", "-write_tmcd", "0")
	}
	body, err = work.create(k.contentType, func(to *scratch.File) error { return p.run(ctx, k, original, to, options...) })
	if err != nil {
		return nil, nil, err
	}
	if body.Size >= largestRemux {
		return nil, nil, k.checkSize("file", body.Size)
	}
	poster, err = work.create("image/png", func(to *scratch.File) error {
		return p.run(ctx, k, body, to, "-map", "0:V:0", "-frames:v", "1", "-vf", squarePixels,
			"-pix_fmt", "rgb24", "-c:v", "png", "-compression_level", "1", "-threads", "1", "-f", "image2pipe")
	})
	return body, poster, err
}

// run runs ffmpeg. It fixes the input's format and protocol, so that an upload cannot pose as a playlist and
// make ffmpeg open something else.
func (p *Preparer) run(ctx context.Context, k kind, from *Part, to *scratch.File, options ...string) error {
	cmd := exec.CommandContext(ctx, p.ffmpeg) //nolint:gosec // It was found on the PATH, and no argument comes from the upload.
	cmd.Args = slices.Concat(cmd.Args, []string{
		"-nostdin", "-y", "-loglevel", "warning", "-threads", "1", "-max_pixels", strconv.Itoa(maxFramePixels),
		"-protocol_whitelist", "file", "-f", k.demuxer, "-i", "file:" + from.ShareWith(cmd),
	}, options, []string{"file:" + to.ShareWith(cmd)})
	var log logTail
	cmd.Stderr, cmd.WaitDelay = &log, time.Second
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return busy(ctx.Err())
	// ffmpeg exits with success on a truncated file, and reports the truncation only in its log.
	case err == nil && !log.mentions("partial file", "ended prematurely", "Packet corrupt"):
		return nil
	case err != nil && (!exited || !exit.Exited()), log.mentions("No space left"):
		return fmt.Errorf("ffmpeg: %w: %s", err, log)
	default:
		return damaged(fmt.Errorf("ffmpeg: %s", log))
	}
}

// logTail keeps the end of what is written to it.
type logTail []byte

func (t *logTail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(0, len(*t)-keptLogBytes):]
	return len(b), nil
}

func (t *logTail) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(*t, []byte(phrase)) })
}
