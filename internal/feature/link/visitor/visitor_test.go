package visitor

import (
	"bytes"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"testing"

	"github.com/maxmind/mmdbwriter"
	"github.com/maxmind/mmdbwriter/mmdbtype"
)

func TestDevice(t *testing.T) {
	const webKit = " AppleWebKit/537.36 (KHTML, like Gecko) "
	for want, agents := range map[string][]string{
		"DESKTOP": {
			"Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + webKit + "Chrome/126.0.0.0 Safari/537.36",
			"Mozilla/5.0 (X11; Linux x86_64; rv:127.0) Gecko/20100101 Firefox/127.0",
		},
		"MOBILE": {
			"Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X)" + webKit + "Mobile/15E148 MicroMessenger/8.0.49",
			"Mozilla/5.0 (Linux; Android 10; CUBOT X30)" + webKit + "Chrome/126.0.0.0 Mobile Safari/537.36",
		},
		"TABLET": {
			"Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X)" + webKit + "Version/17.5 Mobile/15E148 Safari/604.1",
			"Mozilla/5.0 (Linux; Android 10; K)" + webKit + "Chrome/126.0.0.0 Safari/537.36",
		},
		"BOT":     {"Mozilla/5.0 (compatible; Googlebot/2.1)", "facebookexternalhit/1.1", "Slackbot-LinkExpanding 1.0", "curl/8.5.0"},
		"UNKNOWN": {"", "\xff(;"},
	} {
		for _, agent := range agents {
			if got := Device(agent); got != want {
				t.Errorf("%q: got %s, want %s", agent, got, want)
			}
		}
	}
}

func TestCountries(t *testing.T) {
	tree, err := mmdbwriter.New(mmdbwriter.Options{DatabaseType: "Country", IncludeReservedNetworks: true})
	must(t, err)
	for cidr, code := range map[string]mmdbtype.String{"192.0.2.0/24": "NZ", "2001:db8::/32": "JP"} {
		_, network, err := net.ParseCIDR(cidr)
		must(t, err)
		must(t, tree.Insert(network, mmdbtype.Map{"country": mmdbtype.Map{"iso_code": code}}))
	}
	var file bytes.Buffer
	_, err = tree.WriteTo(&file)
	must(t, err)
	path := filepath.Join(t.TempDir(), "countries.mmdb")
	must(t, os.WriteFile(path, file.Bytes(), 0o600))
	countries, err := OpenCountries(path)
	must(t, err)
	none, err := OpenCountries("")
	must(t, err)

	must(t, os.WriteFile(path, []byte("half an update"), 0o600))
	if _, err := OpenCountries(path); err == nil {
		t.Error("a damaged database opens")
	}
	for address, want := range map[string]string{"192.0.2.7": "NZ", "::ffff:192.0.2.7": "NZ", "2001:db8::1": "JP", "198.51.100.1": "", "": ""} {
		addr, _ := netip.ParseAddr(address)
		if got := countries.Of(addr); got != want || none.Of(addr) != "" {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
	must(t, countries.Close())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
