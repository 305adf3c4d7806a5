package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/deadline"
	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/scratch"
)

// maxUploadBytes bounds a whole multipart request: the largest video, or nine of the largest images.
const maxUploadBytes = 256 << 20

// serveUpload follows the GraphQL multipart request specification. A file is read only when a resolver asks
// for it, and by then the sender has been authenticated.
func (s *Server) serveUpload(ctx context.Context, w http.ResponseWriter, r *http.Request, boundary string, as format) {
	switch {
	case caller.From(ctx).Token == "":
		// This prevents cross-site request forgery: a page of another origin can post a form without a CORS
		// preflight, but not with an Authorization header.
		refusal := s.runner.Refuse(fault.New(fault.Unauthenticated, `A multipart request needs the header "Authorization: Bearer TOKEN".`))
		s.respond(w, as, as.status(refusal), refusal)
		return
	case r.ContentLength > maxUploadBytes:
		s.respond(w, as, http.StatusRequestEntityTooLarge, s.runner.Refuse(errUploadTooLarge()))
		return
	}
	body := deadline.Body(w, r, maxUploadBytes)
	files := &form{parts: multipart.NewReader(body, boundary), wanted: map[string]bool{}, early: map[string]*scratch.File{}}
	defer files.discard()
	prepared, status, response := s.prepareForm(files, caller.From(ctx).Address)
	if prepared != nil {
		defer prepared.Sent()
		prepared.RequestID = w.Header().Get(requestIDHeader)
		response = prepared.AnswerUpload(ctx, s.config.Timeouts.Upload)
	}
	if files.asked { // A client that is still sending would miss the answer.
		_, _ = io.Copy(io.Discard, body)
	}
	s.respond(w, as, cmp.Or(status, as.status(response)), response)
}

func errUploadTooLarge() error {
	return fault.TooMuch("file", maxUploadBytes, "A multipart request holds at most %d MiB. Send fewer or smaller files.", maxUploadBytes>>20)
}

func (s *Server) prepareForm(files *form, from netip.Addr) (prepared *operation.Operation, status int, refusal *graphql.Response) {
	body := s.bodies.Input(from, nil)
	defer body.Release()
	request, err := files.readRequest(body)
	if err != nil {
		return nil, http.StatusBadRequest, s.runner.Refuse(err)
	}
	prepared, refusal = s.runner.Prepare(request)
	if prepared != nil && prepared.Kind() != ast.Mutation {
		return nil, 0, s.runner.Refuse(fault.BadInput("query", "Only a mutation takes files. Send other operations as JSON."))
	}
	return prepared, 0, refusal
}

// form reads the parts of one multipart request. It needs no lock, because mutation fields run one at a time.
type form struct {
	parts  *multipart.Reader
	wanted map[string]bool
	// early holds the files that came before the one that was needed.
	early map[string]*scratch.File
	asked bool
}

func (f *form) readRequest(body *fairshare.Input) (request operation.Request, err error) {
	var texts [2][]byte
	for n, name := range []string{"operations", "map"} {
		part, err := f.parts.NextPart()
		if err == nil && part.FormName() == name {
			body.Reader = part
			texts[n], err = io.ReadAll(io.LimitReader(body, querysize.MaxBytes+1))
		}
		if err != nil || texts[n] == nil {
			return request, fault.BadInput(name, `A multipart request has the parts "operations" and "map", in that order, and then its files.`)
		}
	}
	if request, err = operation.FromJSON(texts[0]); err != nil {
		return request, err
	}
	var places map[string][]string
	if querysize.CheckJSON(texts[1]) != nil || json.Unmarshal(texts[1], &places) != nil {
		return request, fault.BadInput("map", `"map" looks like {"0": ["variables.file"]}.`)
	}
	for name, paths := range places {
		// No input type holds an Upload, so a file is always a whole variable.
		variable, ok := strings.CutPrefix(strings.Join(paths, " "), "variables.")
		if _, sent := request.Variables[variable]; !ok || !sent {
			return request, fault.BadInput("map", `"map" must give each file one place, which is a variable that "operations" sets to null.`)
		}
		f.wanted[name], request.Variables[variable] = true, file{open: sync.OnceValues(func() (io.Reader, error) { return f.open(name) })}
	}
	return request, nil
}

func (f *form) open(name string) (io.Reader, error) {
	f.asked = true
	for f.early[name] == nil {
		part, err := f.parts.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return nil, fault.BadInput("file", `The request lacks a file that its "map" names.`)
		case err != nil:
			return nil, err
		case part.FormName() == name:
			return part, nil
		case f.wanted[part.FormName()] && f.early[part.FormName()] == nil:
			if err := f.keep(part); err != nil {
				return nil, err
			}
		}
	}
	return io.NewSectionReader(f.early[name], 0, maxUploadBytes), nil
}

func (f *form) keep(part *multipart.Part) error {
	kept, err := scratch.Create()
	if err != nil {
		return fault.Down(err)
	}
	f.early[part.FormName()] = kept
	_, err = io.Copy(kept, part)
	return err
}

func (f *form) discard() {
	for _, kept := range f.early {
		_ = kept.Close() // The answer does not depend on it.
	}
}

// file is the value of an Upload variable. It must not be a pointer, because variable validation would
// dereference it.
type file struct{ open func() (io.Reader, error) }

func (f file) Read(into []byte) (n int, err error) {
	content, err := f.open()
	if err == nil {
		n, err = content.Read(into)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return n, errUploadTooLarge()
	}
	return n, err
}
