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
	// videoTimeout covers both runs of ffmpeg, and not the wait for a turn.
	videoTimeout = 2 * time.Minute
	// maxFramePixels admits 8K, and bounds the memory of ffmpeg's decoders.
	maxFramePixels = 8192 * 4352
	// largestRemux stops a file whose index names the same bytes over and over.
	largestRemux = MaxVideoBytes + MaxVideoBytes/8
	keptLogBytes = 4 << 10

	// squarePixels gives a frame the shape in which it is shown.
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

// remux copies the first picture and sound tracks. Rotation is no metadata to
// ffmpeg, so it stays, and the poster comes out upright.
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
	if body, err = work.create(k.contentType, func(to *scratch.File) error { return p.run(ctx, k, original, to, options...) }); err != nil {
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

// run names the input's format and protocol, so that no upload can pass for a
// playlist and have ffmpeg open something else.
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
	// ffmpeg succeeds with what there is of a file that is cut short, and only says so.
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
