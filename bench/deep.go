package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

const (
	deepPage, scrolledPages = 16, 50
	// scrollers is the most readers who go that far down.
	scrollers = 500
)

// measureDeepPages measures the pages below the inbox, for readers whose feeds are long enough.
func (r *run) measureDeepPages(ctx context.Context, c *community, servers []contender) (rows []*row, err error) {
	readers := slices.DeleteFunc(slices.Clone(c.readers), func(reader int) bool { return len(c.Feed(reader, scrolledPages*pageSize)) < scrolledPages*pageSize })
	rand.Shuffle(len(readers), func(a, b int) { readers[a], readers[b] = readers[b], readers[a] })
	readers = readers[:min(len(readers), scrollers)]
	if r.wants("Page 16") {
		ends := map[contender][]string{}
		for _, server := range servers {
			if ends[server], err = c.scrollToDeepPage(ctx, server, readers); err != nil {
				return nil, fmt.Errorf("%s: %w", server, err)
			}
		}
		rows = rowsPerServer("Page 16", servers, func(s contender) load.Request {
			n := rand.IntN(len(readers))
			return fullPage(s.pageAfter(readers[n], ends[s][n]))
		})
	}
	if r.wants("Scrolling 50 pages") {
		groups := map[contender]*scrolling{}
		for _, server := range servers {
			groups[server] = &scrolling{server: server, readers: readers}
		}
		rows = append(rows, rowsPerServer("Scrolling 50 pages", servers, func(s contender) load.Request { return groups[s].next() })...)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	return rows, r.takeTurns(ctx, rows...)
}

// scrollToDeepPage returns where the page before the deep one ends for each reader. It checks that each page on the way
// ends with the right post.
func (c *community) scrollToDeepPage(ctx context.Context, server contender, readers []int) ([]string, error) {
	ends := make([]string, len(readers))
	for page := 1; page < deepPage; page++ {
		_, err := load.Plan{Connections: connections, Requests: len(readers), Next: func(n int) load.Request {
			request := expectText(pageFrom(server, readers[n], ends[n]), network.Text(c.Feed(readers[n], page*pageSize)[page*pageSize-1]), 1)
			return onAnswer(request, func(answer []byte) { ends[n], _ = server.endOf(answer) })
		}}.Run(ctx)
		if err != nil {
			return nil, err
		}
	}
	return ends, nil
}

func pageFrom(server contender, reader int, end string) load.Request {
	if end == "" {
		return server.page(reader)
	}
	return fullPage(server.pageAfter(reader, end))
}

// onAnswer calls seen with an answer that has passed the request's check.
func onAnswer(request load.Request, seen func(answer []byte)) load.Request {
	check := request.Check
	request.Check = func(answer []byte) error {
		err := check(answer)
		if err == nil {
			seen(answer)
		}
		return err
	}
	return request
}

// scrolling is readers who each scroll down from the top, one on each connection. When one is done, the next begins.
type scrolling struct {
	server  contender
	readers []int

	mu    sync.Mutex
	begun int
	// paused are those who have got a page and not asked for the next.
	paused []scroll
}

type scroll struct {
	reader, pages int
	end           string
}

func (c *scrolling) next() load.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := scroll{reader: c.readers[c.begun%len(c.readers)]}
	if len(c.paused) > 0 {
		s, c.paused = c.paused[0], c.paused[1:]
	} else {
		c.begun++
	}
	return onAnswer(pageFrom(c.server, s.reader, s.end), func(answer []byte) {
		end, hasNext := c.server.endOf(answer)
		c.mu.Lock()
		defer c.mu.Unlock()
		if hasNext && s.pages+1 < scrolledPages {
			c.paused = append(c.paused, scroll{s.reader, s.pages + 1, end})
		}
	})
}
