package prepare

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/scratch"
)

const (
	videosAtOnce = 2
	// maxFramePixels allows 8K video, and bounds the memory of ffmpeg's decoders.
	maxFramePixels = 8192 * 4352
	// maxConvertedPixels allows 4K. Converting decodes every frame, and a decoder may keep sixteen.
	maxConvertedPixels = 4096 * 2304
	// largestRemux limits the output of remux, which a file could inflate with an index that refers to the
	// same bytes many times.
	largestRemux = MaxVideoBytes + MaxVideoBytes/8

	tooManyPixels = "exceeds specified max pixel count"

	// squarePixels is an ffmpeg filter that scales a frame to the aspect ratio in which it is shown.
	squarePixels = "scale='if(between(sar,0.25,4),round(iw*sar),iw)':ih"
	// toH264 converts a picture that no browser plays. The limit on its size bounds the encoder's memory.
	toH264 = "-c:v libx264 -preset veryfast -threads 1 -vsync vfr -pix_fmt yuv420p " +
		"-vf scale='min(iw,1920)':'min(ih,1920)':force_original_aspect_ratio=decrease:force_divisible_by=2:out_range=tv"
)

func (p *Preparer) prepareVideo(ctx context.Context, work *workspace, k kind, original *Part, file *File) error {
	v := video{ffmpeg: p.ffmpeg, work: work, kind: k, original: original, mostPixels: maxFramePixels}
	if !p.videos.Take(work.owner, ctx.Done()) {
		return busy(ctx.Err())
	}
	body, poster, err := v.prepare(ctx)
	p.videos.Release(work.owner)
	if err != nil {
		return err
	}
	file.Body = body
	poster, l, err := strip(work, kind{contentType: poster.ContentType, strip: stripPNG}, poster)
	if err != nil {
		return err
	}
	l.colours = v.colours
	return p.render(ctx, work, poster, l, file)
}

// video is one upload on its way through ffmpeg.
type video struct {
	ffmpeg   string
	work     *workspace
	kind     kind
	original *Part
	// mostPixels limits the size of a frame that ffmpeg decodes.
	mostPixels int
	tracks
}

// prepare returns the video without its metadata, and its first frame. ffmpeg does not treat rotation as
// metadata, so the video keeps it and the poster is upright.
func (v *video) prepare(request context.Context) (body, poster *Part, err error) {
	ctx, cancel := context.WithTimeout(request, programTimeout)
	defer cancel()
	if err := v.probe(ctx); err != nil {
		return nil, nil, err
	}
	c, copies := containerFor(v.kind, v.picture.codec)
	if !copies {
		v.mostPixels = maxConvertedPixels
	}
	body, err = v.remuxWithSound(ctx, c, v.pictureOptions(copies))
	switch {
	case err != nil && !copies && ctx.Err() != nil && request.Err() == nil:
		return nil, nil, fault.TooMuch("file", int(programTimeout.Seconds()), "This video takes more than %.0f seconds to convert. Send it as H.264 in MP4.", programTimeout.Seconds())
	case err != nil:
		return nil, nil, err
	case body.Size >= largestRemux:
		return nil, nil, v.kind.checkSize("file", body.Size)
	}
	if v.picture.codec == "h264" {
		if err := blankCamcorderData(body); err != nil {
			return nil, nil, err
		}
	}
	poster, err = v.work.create("image/png", func(to *scratch.File) error {
		return v.run(ctx, c.muxer, body, to, "-map", "0:V:0", "-frames:v", "1", "-vf", squarePixels,
			"-pix_fmt", "rgb24", "-c:v", "png", "-compression_level", "1", "-threads", "1", "-f", "image2pipe")
	})
	return body, poster, err
}

// probe finds the video's tracks.
func (v *video) probe(ctx context.Context) error {
	// Without an output, ffmpeg describes its input and fails.
	log, err := execute(ctx, v.command(ctx, "info", v.kind.demuxer, v.original), 0)
	if err != nil && !errors.Is(err, errRejected) {
		return err
	}
	v.tracks = readTracks(string(log))
	switch {
	case log.mentions(tooManyPixels):
		return fault.TooMuch("file", maxFramePixels, "A video may be at most 8K. Send a smaller one.")
	case v.picture.codec == noDecoder:
		return unsupported("file's picture is in a codec that this server cannot decode.", err)
	case v.picture != track{}:
		return nil
	case v.hasSound:
		return errOnlySound()
	}
	return damaged(err)
}

func (v *video) pictureOptions(copies bool) []string {
	switch {
	case !copies:
		return strings.Fields(toH264)
	case v.picture.codec == "hevc" && v.kind.demuxer != "mov":
		return []string{"-c:v", "copy", "-tag:v", "hvc1"} // Safari plays HEVC under no other tag.
	}
	return []string{"-c:v", "copy"}
}

// remuxWithSound keeps the first sound track that can be copied or converted. Without one, the video is silent.
func (v *video) remuxWithSound(ctx context.Context, c container, picture []string) (*Part, error) {
	for _, sound := range v.sounds {
		if body, err := v.remux(ctx, c, slices.Concat(picture, c.soundOptions(sound))); !errors.Is(err, errRejected) {
			return body, err
		}
	}
	return v.remux(ctx, c, picture)
}

func (v *video) remux(ctx context.Context, c container, trackOptions []string) (*Part, error) {
	options := slices.Concat([]string{"-map", "0:" + v.picture.index}, trackOptions, []string{
		"-map_metadata", "-1", "-map_chapters", "-1", "-fflags", "+bitexact", "-fs", strconv.Itoa(largestRemux), "-f", c.muxer,
	})
	if c.muxer != "webm" {
		options = append(options, "-movflags", "+faststart", "-write_tmcd", "0")
	}
	return v.work.create(c.contentType, func(to *scratch.File) error { return v.run(ctx, v.kind.demuxer, v.original, to, options...) })
}

// command fixes the input's format and protocol, so that an upload cannot pose as a playlist and make ffmpeg
// open something else.
func (v *video) command(ctx context.Context, logLevel, demuxer string, from *Part) *exec.Cmd {
	cmd := exec.CommandContext(ctx, v.ffmpeg) //nolint:gosec // It was found on the PATH, and only the numbers of tracks come from the upload.
	cmd.Args = append(cmd.Args, "-nostdin", "-y", "-hide_banner", "-loglevel", logLevel, "-threads", "1", "-max_pixels", strconv.Itoa(v.mostPixels),
		"-protocol_whitelist", "file", "-f", demuxer, "-i", "file:"+from.ShareWith(cmd))
	return cmd
}

func (v *video) run(ctx context.Context, demuxer string, from *Part, to *scratch.File, options ...string) error {
	cmd := v.command(ctx, "warning", demuxer, from)
	cmd.Args = slices.Concat(cmd.Args, options, []string{"file:" + to.ShareWith(cmd)})
	log, err := execute(ctx, cmd, 0)
	switch {
	case err != nil && !errors.Is(err, errRejected):
		return err
	case v.mostPixels == maxConvertedPixels && log.mentions(tooManyPixels):
		return fault.TooMuch("file", maxConvertedPixels, "A video that has to be converted may be at most 4K. Send it as H.264 in MP4.")
	// ffmpeg exits with success on a truncated file, and reports the truncation only in its log. Camcorders
	// split a transport stream into files anywhere, so one of those may well start or end within a packet.
	case log.mentions("partial file", "ended prematurely"), demuxer != "mpegts" && log.mentions("Packet corrupt"):
		return damaged(fmt.Errorf("ffmpeg: %s", log.lastLines()))
	case err == nil:
		return nil
	case log.mentions("not found for input stream", "no decoder found", "Unknown encoder", "Could not find tag for codec", "only supported in"):
		return unsupported("file's picture is "+v.picture.codec+", which this server's ffmpeg cannot convert.", err)
	}
	return damaged(err)
}
