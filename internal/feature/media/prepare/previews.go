package prepare

import (
	"image"

	"golang.org/x/image/draw"
)

const (
	thumbnailSide = 640
	// feedSide fills a column of 640 points on a screen of double density.
	feedSide = 1280
	// hashedSide is plenty for a hash that holds at most seven waves across.
	hashedSide = 64

	previewQuality = 80
	// largestPreviewProfile is the largest colour profile that is copied to a preview. The profiles of phones,
	// cameras and screens fit.
	largestPreviewProfile = 64 << 10
)

// makePreviews fills in the file's size, thumbnail, feed image and hash. The picture is as it was decoded.
func makePreviews(work *workspace, picture image.Image, l layout, file *File) (err error) {
	size := l.turn().size(l.canvas.Size())
	file.Width, file.Height = size.X, size.Y
	if len(l.profile) > largestPreviewProfile {
		l.profile = nil
	}
	feed := shrink(picture, l.canvas, fit(l.canvas.Size(), feedSide))
	if !l.turn().isUpright() || !l.colours.isSRGB() {
		shown := correct(feed, l.turn(), l.colours)
		feed = image.NewRGBA(shown.Bounds())
		draw.Draw(feed, feed.Rect, shown, image.Point{}, draw.Src)
	}
	if max(size.X, size.Y) > thumbnailSide {
		if file.Feed, err = encode(work, feed, false, previewQuality, l.profile); err != nil {
			return err
		}
	}
	thumbnail := shrink(feed, feed.Rect, fit(size, thumbnailSide))
	// Both have one type, even if shrinking has made the thumbnail opaque.
	if file.Thumbnail, err = encode(work, thumbnail, !feed.Opaque(), previewQuality, l.profile); err != nil {
		return err
	}
	file.ThumbHash = thumbHash(shrink(thumbnail, thumbnail.Rect, fit(size, hashedSide)))
	return nil
}
