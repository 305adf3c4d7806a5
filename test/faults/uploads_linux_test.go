package faults

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

// An account may have runningUploads uploads running, and openUploads running or waiting.
const runningUploads, openUploads = 9, 32

func TestTwoLoginsOfOneAccountCannotHoldEveryPlaceForUploads(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		s := d.start(0)
		first, _ := s.register("mallory")
		logins := []string{first, d.tokens("mallory")["mallory"]}
		ann, _ := s.register("ann")
		var trickles []unfinished
		for n := range 256 {
			trickles = append(trickles, s.beginMultipart(logins[n%2], false))
		}
		// A probe that arrives before the account's queue is full joins the queue, and gets no
		// response.
		ticket := s.ticketPath(first, 1)
		var probes []unfinished
		eventually(t, "another upload of the account is refused", func() bool {
			probes = append(probes, s.begin("PUT "+ticket+" HTTP/1.1", "x", 1))
			return slices.ContainsFunc(probes, func(probe unfinished) bool { return len(probe.status) > 0 && <-probe.status == "HTTP/1.1 429" })
		})
		eventually(t, "the account's share is arriving", func() bool { return s.openUploads() >= runningUploads })
		s.upload(ann, kit.Picture(4, 3))
		kit.Equal(t, "files that are arriving", s.openUploads(), runningUploads)

		for _, trickle := range trickles {
			must(t, trickle.Close())
		}
		eventually(t, "the account may upload again", func() bool {
			put := s.begin("PUT "+ticket+" HTTP/1.1", "x", 1)
			eventually(t, "the PUT is answered", func() bool { return len(put.status) > 0 })
			return <-put.status == "HTTP/1.1 200"
		})
	})
}

func TestOneTicketTakesOneCopyAtATime(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		const connections = 40
		s := d.start(0)
		ann, _ := s.register("ann")
		ticket := s.ticketPath(ann, len(pictureStart)+1)
		var puts []unfinished
		for range connections {
			puts = append(puts, s.begin("PUT "+ticket+" HTTP/1.1", pictureStart, len(pictureStart)+1))
		}
		answered := func(put unfinished) bool { return len(put.status) > 0 }
		eventually(t, "those past the account's share are refused", func() bool {
			return len(slices.DeleteFunc(slices.Clone(puts), answered)) == openUploads && s.openUploads() > 0
		})
		kit.Equal(t, "copies on the disk", s.openUploads(), 1)

		var statuses []string
		for _, put := range puts {
			_, _ = io.WriteString(put, "x") // Those that were refused are closed.
		}
		for _, put := range puts {
			eventually(t, "every PUT is answered", func() bool { return answered(put) })
			statuses = append(statuses, <-put.status)
		}
		all := strings.Join(statuses, " ")
		kit.Equal(t, "stored and refused", []int{strings.Count(all, "200"), strings.Count(all, "429")}, []int{openUploads, connections - openUploads})
	})
}
