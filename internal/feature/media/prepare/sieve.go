package prepare

import (
	"bufio"
	"errors"
	"io"
)

var errMalformed = errors.New("malformed image")

// sieve reads a file once, and writes the parts of it that are kept. After the first error, reads return
// zeros and writes do nothing, so a parser has to check err only in its loops.
type sieve struct {
	r   *bufio.Reader
	w   io.Writer
	err error
}

func newSieve(w io.Writer, r io.Reader) *sieve {
	return &sieve{r: bufio.NewReaderSize(r, 32<<10), w: w}
}

func (s *sieve) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// read always returns n bytes. After an error they are zeros.
func (s *sieve) read(n int) []byte {
	b := make([]byte, n)
	if s.err == nil {
		_, s.err = io.ReadFull(s.r, b)
	}
	return b
}

func (s *sieve) byte() (b byte) {
	if s.err == nil {
		b, s.err = s.r.ReadByte()
	}
	return b
}

func (s *sieve) write(b ...byte) {
	if s.err == nil {
		_, s.err = s.w.Write(b)
	}
}

// keep copies n bytes, and returns them.
func (s *sieve) keep(n int) []byte {
	b := s.read(n)
	s.write(b...)
	return b
}

// pass moves n bytes to w without holding them.
func (s *sieve) pass(w io.Writer, n int64) {
	if s.err == nil {
		_, s.err = io.CopyN(w, s.r, n)
	}
}
