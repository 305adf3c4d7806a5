// Package archive writes a user's own data as one zip file of JSON Lines. Each feature
// registers its files with the gate, and they are read through it, so an archive holds
// nothing that the user may not see.
package archive

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/kith/kith/internal/view"
)

// Write writes the archive of the lens's user. It fails with UNAUTHENTICATED if their login ends meanwhile.
// After a failure, the output is not a valid zip file.
func Write(ctx context.Context, to io.Writer, lens *view.Lens) error {
	profile := view.ArchiveFile{Name: "profile", Each: func(ctx context.Context, lens *view.Lens, write func(view.Record) error) error {
		record, err := lens.Renewed().ArchiveProfile(ctx)
		if err != nil {
			return err
		}
		return write(record)
	}}
	archive := zip.NewWriter(to)
	if err := writeRecords(ctx, archive, lens, profile, ".json"); err != nil {
		return err
	}
	for _, file := range lens.ArchiveFiles() {
		if err := writeRecords(ctx, archive, lens, file, ".jsonl"); err != nil {
			return err
		}
	}
	if err := lens.EachUpload(ctx, func(m *view.Media) error { return copyFile(ctx, archive, m) }); err != nil {
		return err
	}
	return archive.Close()
}

func writeRecords(ctx context.Context, archive *zip.Writer, lens *view.Lens, file view.ArchiveFile, extension string) error {
	to, err := archive.CreateHeader(&zip.FileHeader{Name: file.Name + extension, Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return err
	}
	lines := json.NewEncoder(to)
	lines.SetEscapeHTML(false)
	return file.Each(ctx, lens, func(line view.Record) error { return lines.Encode(line) })
}

func copyFile(ctx context.Context, archive *zip.Writer, m *view.Media) error {
	from, err := m.Open(ctx)
	if err != nil {
		return err
	}
	to, err := archive.CreateHeader(&zip.FileHeader{Name: m.ArchiveName(), Modified: time.Now()})
	if err == nil {
		_, err = io.Copy(to, from)
	}
	return errors.Join(err, from.Close())
}
