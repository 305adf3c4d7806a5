package test

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const createShortLink = `mutation($url: URL!, $expiresAt: DateTime, $key: String) { createShortLink(url: $url, expiresAt: $expiresAt, idempotencyKey: $key) { id shortUrl } }`

// visit returns the status and the Location of a GET.
func visit(w *kit.World, url string, headers ...string) string {
	response, _ := w.Fetch(http.MethodGet, url, nil, headers...)
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", response.Header.Get("Location")))
}

func TestShortLinkRedirectsCountsAndEnds(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const target = "HTTPS://Example.com/a/../B?q=%2f&x=界#top"
		ann := w.User("ann")
		made := ann.Must(createShortLink, kit.Vars{"url": target, "key": "k"}).Get("createShortLink")
		link, url := made.Get("id").Str, made.Get("shortUrl").Str
		kit.Equal(t, "a retry", ann.Must(createShortLink, kit.Vars{"url": target, "key": "k"}).Get("createShortLink.id").Str, link)
		brief := ann.Must(createShortLink, kit.Vars{"url": target, "expiresAt": w.Now().Add(time.Hour)}).Get("createShortLink.shortUrl").Str
		path := "/s/" + url[strings.LastIndex(url, "/")+1:]

		for n := range 5 {
			headers := [][]string{{"User-Agent", "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148 Safari/604.1", "Cf-Ipcountry", "de"}, {"User-Agent", "", "Cf-Ipcountry", "<x>"}}
			kit.Equal(t, "a visit", visit(w, w.Servers[n%2].URL+path, headers[n%2]...), "302 "+target)
		}
		counts := func(by *kit.User) gjson.Result {
			return by.Must(`query($id: ID!) { node(id: $id) { ... on ShortLink { clickCount d: clicks(by: DEVICE) { key count } c: clicks(by: COUNTRY) { key count } } } }`, kit.Vars{"id": link}).Get("node")
		}
		w.Eventually("the clicks are stored", func() bool { return counts(ann).Get("clickCount").Int() == 5 })
		kit.Equal(t, "clicks", counts(ann).Get("[d,c]").Raw, `[[{"key":"MOBILE","count":3},{"key":"UNKNOWN","count":2}],[{"key":"DE","count":3},{"key":"UNKNOWN","count":2}]]`)
		kit.Equal(t, "to another user", counts(w.User("bob")).Raw, "null")

		w.Settle()
		kit.Equal(t, "steps for malformed codes", w.Servers[0].Record(func() {
			for _, code := range []string{"", "abc", path[len("/s/"):]} {
				kit.Equal(t, code, visit(w, w.Servers[0].URL+"/s/"+code+"x"), "404")
			}
		}), nil)
		kit.Equal(t, "before it expires", visit(w, brief), "302 "+target)
		w.Advance(time.Hour)
		kit.Equal(t, "after", visit(w, brief), "404")
		ann.With("deleteShortLink", link, "")
		w.Eventually("the deleted link ends", func() bool { return visit(w, url) == "404" })
		w.CheckIsClean()
	}, func(_ *app.Options, o *app.ServeOptions) {
		o.CountryHeader, o.TrustedProxy = "CF-IPCountry", []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	})
}

func TestShortLinkTakesOnlyWebAddresses(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann := w.User("ann")
		for _, bad := range []string{"", "example.com", "javascript:alert(1)", "//example.com", "https://", "https://example.com/\r\nSet-Cookie: a=b", "https://example.com/a b"} {
			ann.Fails("BAD_USER_INPUT", createShortLink, kit.Vars{"url": bad})
		}
		ann.Must(createShortLink, kit.Vars{"url": "https://example.com/" + strings.Repeat("a", 4076)})
		ann.Fails("LIMIT_EXCEEDED", createShortLink, kit.Vars{"url": "https://example.com/" + strings.Repeat("a", 4077)})
		ann.Fails("BAD_USER_INPUT", createShortLink, kit.Vars{"url": "https://example.com", "expiresAt": "2020-01-01T00:00:00Z"})
	})
}
