package blob

import (
	"context"
	"errors"
	"io"
)

// layers combines a backend with the one that it replaced. New files go to the current backend, and files in
// the former one are still served and erased.
type layers struct{ current, former backend }

func (l layers) put(ctx context.Context, key string, content *io.SectionReader, contentType string) error {
	return l.current.put(ctx, key, content, contentType)
}

func (l layers) open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	file, err := l.current.open(ctx, key)
	if errors.Is(err, errAbsent) {
		return l.former.open(ctx, key)
	}
	return file, err
}

func (l layers) remove(ctx context.Context, key string) error {
	return errors.Join(l.former.remove(ctx, key), l.current.remove(ctx, key))
}

// list yields a name twice if both places have it.
func (l layers) list(ctx context.Context, yield func(string) bool) error {
	wanted := true
	err := l.current.list(ctx, func(name string) bool {
		wanted = yield(name)
		return wanted
	})
	if err != nil || !wanted {
		return err
	}
	return l.former.list(ctx, yield)
}

func (l layers) tidy() {
	l.current.tidy()
	l.former.tidy()
}

func (l layers) close() {
	l.current.close()
	l.former.close()
}
