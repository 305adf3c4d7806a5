package httpapi_test

import (
	"errors"
	"testing"
	"time"

	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

func TestStreamCarriesEveryKindOfOperation(t *testing.T) {
	w := start(t, httpapi.Config{})
	posted := w.stream("POST", "/graphql", payload(events))
	equal(t, len(w.subscriptions), 1)
	running := <-w.subscriptions
	running.publish <- nil
	equal(t, posted.next().body, oneEvent)
	close(running.publish)
	posted.expectComplete()

	got := w.stream("GET", byGET(events), "")
	await(t, w.subscriptions).publish <- fault.Down(errors.New(secret))
	got.next().only(t, fault.Unavailable)
	got.expectComplete()

	// Logging in has to work with a dead token, so only subscriptions check it here.
	mutated := w.stream("POST", "/graphql", payload("mutation { bump }"), "Authorization", "Bearer dead")
	equal(t, mutated.next().body, `{"data":{"bump":"1"}}`)
	mutated.expectComplete()
}

func TestStreamIsKeptAlivePastTheTimeoutsOfARequest(t *testing.T) {
	const short = 300 * time.Millisecond
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Read: short, Write: short, Operation: short, Ping: short / 10}})
	s := w.stream("POST", "/graphql", payload(events))
	for range 15 {
		equal(t, s.block(), ":")
	}
	await(t, w.subscriptions).publish <- nil
	equal(t, s.next().body, oneEvent)
}

func TestStreamEndsWithItsLogin(t *testing.T) {
	w := start(t, httpapi.Config{})
	w.stream("GET", byGET(events), "", "Authorization", "Bearer dead").next().only(t, fault.Unauthenticated)
	equal(t, len(w.subscriptions), 0)

	s := w.stream("GET", byGET(events), "", "Authorization", "Bearer ann")
	close(w.logOutAnn)
	s.next().only(t, fault.Unauthenticated)
	s.expectComplete()
	await(t, await(t, w.subscriptions).stopped)
}

func TestStreamStopsWhenItsClientLeaves(t *testing.T) {
	w := start(t, httpapi.Config{})
	must(t, w.open("GET", byGET(events), "", "Accept", eventStream).Body.Close())
	await(t, await(t, w.subscriptions).stopped)
}

func TestHundredAndFirstStreamEndsTheUsersOldest(t *testing.T) {
	w := start(t, httpapi.Config{})
	var streams []stream
	for range 101 {
		streams = append(streams, w.stream("GET", byGET(events), "", "Authorization", "Bearer ann"))
	}
	equal(t, streams[0].next().only(t, fault.LimitExceeded).Extensions.Limit, 100)
	await(t, await(t, w.subscriptions).stopped)
	await(t, w.subscriptions).publish <- nil
	equal(t, streams[1].next().body, oneEvent)
}
