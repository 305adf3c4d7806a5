package test

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/kith/kith/ent/upload"
	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/test/kit"
)

const startUpload = `mutation($size: Int!) { startUpload(contentType: "image/png", size: $size) { id url } }`

func oneMegabyteEach(o *app.Options, _ *app.ServeOptions) { o.UserStorageMB = 1 }

// noise is a picture sized so that two copies with their thumbnails fit into a megabyte, and three
// do not.
var noise = func() []byte {
	picture := image.NewGray(image.Rect(0, 0, 520, 520))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // A buffer does not fail.
	return encoded.Bytes()
}()

func TestTheFeedImageCountsTowardsTheQuota(t *testing.T) {
	t.Parallel()
	w := kit.NewWorld(t, kit.Embedded, oneMegabyteEach)
	ann := w.User("ann")
	file, room := ann.SendFiles(kit.UploadMedia, kit.Vars{"file": kit.Picture(2000, 1000)}).Get("data.uploadMedia"), 1<<20
	for _, field := range []string{"url", "feedUrl", "thumbnailUrl"} {
		_, body := w.Fetch(http.MethodGet, file.Get(field).Str, nil)
		room -= len(body)
	}
	ann.Fails("LIMIT_EXCEEDED", startUpload, kit.Vars{"size": room + 1})
	ann.Must(startUpload, kit.Vars{"size": room})
}

func TestAUserStoresNoMoreThanTheQuota(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		send := func(u *kit.User, key any) kit.Response {
			return u.SendFiles(kit.UploadMedia, kit.Vars{"file": noise, "key": key})
		}
		kit.Equal(t, "the first file", send(ann, "k").Code(), "")
		codes := make([]string, 6)
		atOnce(len(codes), func(n int) { codes[n] = send(ann, nil).Code() })
		slices.Sort(codes)
		kit.Equal(t, "uploads at once", codes, append([]string{""}, slices.Repeat([]string{"LIMIT_EXCEEDED"}, 5)...))
		kit.Equal(t, "a retry of the first", send(ann, "k").Code(), "")
		kit.Equal(t, "the refusal of a ticket", ann.Fails("LIMIT_EXCEEDED", startUpload, kit.Vars{"size": len(noise)}).Get("extensions.[field,limit]").Raw, `["size",1048576]`)
		kit.Equal(t, "files", w.Files(), 4)

		// A ticket counts against the quota as soon as it is issued. A finished file counts at its
		// size after processing.
		ticket := bob.Must(startUpload, kit.Vars{"size": len(noise)}).Get("startUpload")
		bob.Must(startUpload, kit.Vars{"size": 1<<20 - len(noise)})
		bob.Fails("LIMIT_EXCEEDED", startUpload, kit.Vars{"size": 1})
		w.Fetch(http.MethodPut, ticket.Get("url").Str, noise)
		bob.Fails("LIMIT_EXCEEDED", `mutation($id: ID!) { finishUpload(ticketId: $id) { id } }`, kit.Vars{"id": ticket.Get("id").Str})

		w.Advance(25 * time.Hour)
		w.Upkeep()
		kit.Equal(t, "uploads once the unused files are erased", []string{send(ann, nil).Code(), send(bob, nil).Code()}, []string{"", ""})
	}, oneMegabyteEach)
}

func TestFilesOfTheFirstReleaseCountAgainstTheQuota(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for range 3 {
			kit.Equal(t, "an upload without a quota", ann.SendFiles(kit.UploadMedia, kit.Vars{"file": noise}).Code(), "")
		}
		// That release recorded no size for a multipart upload.
		kit.Must(w.App().Shards.For(slotOf(ann)).Upload.Update().Where(shard.Keyed(upload.FieldOwnerID, id.User.Parse(ann.ID))).SetTicketSize(0).Save(t.Context()))
		w.Servers[0].Restart(oneMegabyteEach)
		kit.Equal(t, "an upload under a quota", ann.On(0).SendFiles(kit.UploadMedia, kit.Vars{"file": kit.Picture(4, 3)}).Code(), "LIMIT_EXCEEDED")
	})
}
