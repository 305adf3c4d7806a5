// Package prepare owns what becomes of an upload before it is stored.
//
// A file is known by its content alone. What comes out is upright, has a size
// and a thumbnail, and holds only the parts of its format that draw it: the
// rest, location and camera data among it, is never copied. Uploads go through
// temporary files, and decoding has a memory budget of its own.
package prepare

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"

	"golang.org/x/sync/semaphore"

	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
)

// sniffedBytes is how much of an upload decides its kind.
const sniffedBytes = 4 << 10

// Preparer prepares uploads. It is safe for concurrent use, and a process has
// one, since each has its own budgets.
type Preparer struct {
	memory *semaphore.Weighted
	// An account has one turn at a time for a video, and one for a large image. So
	// however many it sends, another account waits for one of them at most.
	videos, largeImages *fairshare.Places[id.ID]
	// ffmpeg is empty where it is not installed.
	ffmpeg string
}

// New looks for ffmpeg on the PATH, once.
func New() *Preparer {
	p := &Preparer{
		memory: semaphore.NewWeighted(decodingBudget),
		videos: fairshare.New[id.ID](videosAtOnce, 1), largeImages: fairshare.New[id.ID](decodingBudget/largeDecoding, 1),
	}
	if path, err := exec.LookPath("ffmpeg"); err == nil {
		p.ffmpeg = path
	}
	return p
}

// AcceptsVideo reports whether ffmpeg was found.
func (p *Preparer) AcceptsVideo() bool { return p.ffmpeg != "" }

// Prepare reads an upload to its end, or until it is past the limit of its
// kind. It blames the field "file", and leaves nothing behind when it fails.
func (p *Preparer) Prepare(ctx context.Context, owner id.ID, r io.Reader) (_ *File, err error) {
	r = upload{ctx, r}
	head, err := io.ReadAll(io.LimitReader(r, sniffedBytes))
	if err != nil {
		return nil, err
	}
	k, ok := sniff(head)
	switch {
	case !ok:
		return nil, refusal("file is not of a kind that is accepted.", nil)
	case k.isVideo() && !p.AcceptsVideo():
		return nil, errNoVideo("file")
	}

	work := workspace{owner: owner}
	file := &File{Video: k.isVideo()}
	defer func() {
		if err != nil {
			work.discard()
		} else {
			work.discard(file.Body, file.Thumbnail)
		}
	}()
	original, err := work.write(k.contentType, func(w io.Writer) error {
		_, err := io.Copy(w, io.LimitReader(io.MultiReader(bytes.NewReader(head), r), k.limit()+1))
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := k.checkSize("file", original.Size); err != nil {
		return nil, err
	}
	if file.Video {
		err = p.prepareVideo(ctx, &work, k, original, file)
	} else {
		err = p.prepareImage(ctx, &work, k, original, file)
	}
	if err != nil {
		return nil, err
	}
	file.ContentType = file.Body.ContentType
	return file, nil
}

// upload tells a sender that fails from a disk that does.
type upload struct {
	ctx context.Context
	r   io.Reader
}

func (u upload) Read(b []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, busy(err)
	}
	n, err := u.r.Read(b)
	if _, known := errors.AsType[*fault.Error](err); known || err == nil || err == io.EOF {
		return n, err
	}
	return n, &fault.Error{Code: fault.BadUserInput, Field: "file", Message: "The upload broke off. Send the file again.", Cause: err}
}

func busy(cause error) error {
	return &fault.Error{Code: fault.Unavailable, Message: "The server could not prepare the file in time. Try again shortly.", Cause: cause}
}
