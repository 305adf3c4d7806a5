package visitor

import (
	"fmt"
	"net/netip"
	"os"
	"sync/atomic"

	"github.com/oschwald/maxminddb-golang/v2"
)

// Countries finds addresses in a MaxMind database. It is safe for concurrent use.
type Countries struct {
	database atomic.Pointer[maxminddb.Reader]
}

// OpenCountries reads a Country or City database. With an empty path, no
// address has a country.
func OpenCountries(mmdbPath string) (*Countries, error) {
	c := new(Countries)
	if mmdbPath == "" {
		return c, nil
	}
	// The file is read into memory. If it were memory-mapped, an update that overwrites it would crash the
	// process.
	content, err := os.ReadFile(mmdbPath) //nolint:gosec // The operator names the file.
	if err != nil {
		return nil, fmt.Errorf("reading the country database: %w", err)
	}
	database, err := maxminddb.OpenBytes(content)
	if err != nil {
		return nil, fmt.Errorf("%s is not a MaxMind database: %w", mmdbPath, err)
	}
	c.database.Store(database)
	return c, nil
}

// Of returns the two-letter ISO code of an address's country, or "".
func (c *Countries) Of(addr netip.Addr) string {
	database := c.database.Load()
	if database == nil || !addr.IsValid() {
		return ""
	}
	var code string
	if database.Lookup(addr.Unmap()).DecodePath(&code, "country", "iso_code") != nil || len(code) != 2 {
		return ""
	}
	return code
}

// Close releases the database. Later lookups find nothing.
func (c *Countries) Close() error {
	c.database.Store(nil)
	return nil
}
