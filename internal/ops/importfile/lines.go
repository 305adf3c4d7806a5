package importfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxRowBytes bounds a line, and a row that spans lines. It leaves room for a
// post of 128 KiB with every byte escaped as JSON's six.
const MaxRowBytes = 1 << 20

const (
	// headLines is how many lines a file's layout is decided from.
	headLines = 100
	// A file with more than strayZeros zero bytes in its first sniffBytes is not text.
	sniffBytes = 512
	strayZeros = 2

	readBytes = 64 << 10
	gzipMagic = "\x1f\x8b"
)

var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

// line is a line of text. Its ending is kept, because inside quotes it is data.
type line struct {
	number       int
	text, ending string
}

// lines reads text that ends its lines with LF, CRLF or CR.
type lines struct {
	scanner *bufio.Scanner
	count   int
}

// noLines stands for the rest of a file when a line is looked at by itself.
func noLines() *lines {
	return &lines{scanner: bufio.NewScanner(strings.NewReader(""))}
}

func withLines(path string, read func(*lines) error) (err error) {
	file, err := os.Open(path) //nolint:gosec // The operator names the file to import.
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	text, err := decode(file)
	if err != nil {
		return err
	}
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, readBytes), MaxRowBytes)
	scanner.Split(scanLineWithEnding)
	return read(&lines{scanner: scanner})
}

func decode(file io.Reader) (io.Reader, error) {
	raw := bufio.NewReaderSize(file, readBytes)
	var content io.Reader = raw
	// An error in Peek comes again from the reads that follow.
	if magic, _ := raw.Peek(len(gzipMagic)); string(magic) == gzipMagic {
		var err error
		if content, err = gzip.NewReader(raw); err != nil {
			return nil, readError(err)
		}
	}
	text := bufio.NewReader(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	if start, _ := text.Peek(sniffBytes); bytes.Count(start, []byte{0}) > strayZeros {
		return nil, errors.New("not a text file; save a spreadsheet as CSV in UTF-8, and unpack any archive but gzip")
	}
	return text, nil
}

func readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the gzip data is cut short; copy or download the file again")
	}
	return fmt.Errorf("the file is damaged or unreadable: %w", err)
}

func scanLineWithEnding(data []byte, atEOF bool) (advance int, token []byte, err error) {
	switch i := bytes.IndexAny(data, "\r\n"); {
	case i >= 0 && bytes.HasPrefix(data[i:], []byte("\r\n")):
		advance = i + 2
	case i >= 0 && (data[i] == '\n' || i+1 < len(data)):
		advance = i + 1
	case atEOF && len(data) > 0:
		advance = len(data)
	default:
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// next returns the next line, or io.EOF.
func (in *lines) next() (line, error) {
	more := in.scanner.Scan()
	switch err := in.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return line{}, fmt.Errorf("line %d is longer than the limit of %d MiB", in.count+1, MaxRowBytes>>20)
	case err != nil:
		return line{}, readError(err)
	case !more:
		return line{}, io.EOF
	}
	in.count++
	whole := in.scanner.Text()
	text := strings.TrimRight(whole, "\r\n")
	return line{number: in.count, text: text, ending: whole[len(text):]}, nil
}

// nextBelow returns the next line that is below the given one and not blank.
func (in *lines) nextBelow(number int) (line, error) {
	for {
		l, err := in.next()
		if err != nil || l.number > number && !isBlank(l.text) {
			return l, err
		}
	}
}

// readHead returns a file's first lines that are not blank: at least one.
// Comments count only towards MaxRowBytes, as a preamble of them may be long.
func readHead(path string) (head []line, err error) {
	err = withLines(path, func(in *lines) error {
		for rows, size := 0, 0; rows < headLines && size < MaxRowBytes; {
			l, err := in.nextBelow(0)
			if err != nil {
				return err
			}
			head = append(head, l)
			size += len(l.text)
			if !isComment(l.text) {
				rows++
			}
		}
		return nil
	})
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(head) == 0:
		return nil, errors.New("the file is empty")
	default:
		return head, nil
	}
}

func isBlank(text string) bool {
	return trim(text) == ""
}

// isComment reports whether a line is a comment: it starts with #, with % as in KONECT's edge lists, or with
// the // or ``` that come with pasted JSON. A spreadsheet's #N/A or #REF! is not a comment but a bad cell,
// which must be reported.
func isComment(text string) bool {
	text = strings.TrimLeft(text, " \t\"")
	if strings.HasPrefix(text, "#") {
		return !spreadsheetError.MatchString(text)
	}
	return strings.HasPrefix(text, "%") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```")
}
