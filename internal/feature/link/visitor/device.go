// Package visitor finds the kind of device and the country of someone who follows a short link. It stores
// nothing and makes no network requests.
package visitor

import (
	"slices"
	"strings"

	"github.com/mileusna/useragent"
)

// longestUserAgent bounds the work that one header can cause.
const longestUserAgent = 512

// botSigns name the crawlers, previewers and scripts that the library misses.
var botSigns = []string{
	"bot/", "bot-", "bot;", "telegrambot", "spider", "crawler", "headless", "whatsapp/",
	"curl/", "wget/", "python-", "go-http-client/",
}

// Device returns DESKTOP, MOBILE, TABLET, BOT or UNKNOWN.
func Device(userAgent string) string {
	userAgent = userAgent[:min(len(userAgent), longestUserAgent)]
	agent, lower := useragent.Parse(userAgent), strings.ToLower(userAgent)
	switch {
	case agent.Bot, slices.ContainsFunc(botSigns, func(sign string) bool { return strings.Contains(lower, sign) }):
		return "BOT"
	// An Android browser says "Mobile" on a phone, and nothing on a tablet.
	case agent.Tablet, agent.IsAndroid() && strings.Contains(lower, "safari/") && !strings.Contains(lower, "mobile"):
		return "TABLET"
	case agent.Mobile:
		return "MOBILE"
	case agent.Desktop:
		return "DESKTOP"
	default:
		return "UNKNOWN"
	}
}
