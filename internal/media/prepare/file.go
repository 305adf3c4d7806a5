package prepare

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
)

// File is a prepared upload. Its owner must close it.
type File struct {
	Video bool
	// ContentType is the Body's. It is not the upload's if a WebP was turned.
	ContentType string
	// Width and Height are the size as shown.
	Width, Height   int
	Body, Thumbnail *Part
}

// Part is a temporary file, ready to be read from its start.
type Part struct {
	*os.File
	Size        int64
	ContentType string
}

// Close removes the temporary files. It may be called again.
func (f *File) Close() error { return errors.Join(f.Body.remove(), f.Thumbnail.remove()) }

func (p *Part) remove() error {
	_ = p.Close() // What it holds is about to go, and it may be closed already.
	if err := os.Remove(p.Name()); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// content reads the part without moving its offset.
func (p *Part) content() *io.SectionReader { return io.NewSectionReader(p, 0, p.Size) }

// workspace remembers the temporary files of one upload.
type workspace struct{ parts []*Part }

// create returns the part that fill has written, through the file or its name.
func (w *workspace) create(contentType string, fill func(*os.File) error) (*Part, error) {
	file, err := os.CreateTemp("", "kith-media-")
	if err != nil {
		return nil, err
	}
	part := &Part{File: file, ContentType: contentType}
	w.parts = append(w.parts, part)
	if err := fill(file); err != nil {
		return nil, err
	}
	if part.Size, err = file.Seek(0, io.SeekEnd); err != nil {
		return nil, err
	}
	_, err = file.Seek(0, io.SeekStart)
	return part, err
}

func (w *workspace) write(contentType string, fill func(io.Writer) error) (*Part, error) {
	return w.create(contentType, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 32<<10)
		if err := fill(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// discard ignores failures: a leftover costs only space.
func (w *workspace) discard(except ...*Part) {
	for _, part := range w.parts {
		if !slices.Contains(except, part) {
			_ = part.remove()
		}
	}
}
