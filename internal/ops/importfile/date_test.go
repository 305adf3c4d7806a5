package importfile_test

import (
	"testing"
	"time"

	"github.com/kith/kith/internal/ops/importfile"
)

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-12-25T00:00:00Z": {"2024-12-25", "2024/12/25", "20241225", "25.12.2024", "12/25/24", "25-Dec-24", "Wednesday, December 25th, 2024", "2024年12月25日", "2024-12-25 12:00 AM"},
		"2024-12-25T21:30:00Z": {
			"2024-12-25T22:30:00+01:00", "2024-12-25t21:30z", "2024-12-25 21:30", "2024-12-25 21:30:00 UTC", "2024-12-25 16:30:00-05",
			"2024-12-26T03:00:00+0530", "2024-12-26 03:00 GMT+530", "2024-12-25 22:30:00 +0100 CET", "12/25/2024 9:30\u202fPM", "Dec 25, 2024 at 9:30 p.m.",
			"Wed, 25 Dec 2024 21:30:00 GMT", "Wed Dec 25 21:30:00 +0000 2024", "Wed Dec 25 2024 22:30:00 GMT+0100 (Central European Time)",
			"20241225T213000Z", "202412252130", "1735162200", "1735162200000", "1735162200000000",
		},
		"2024-12-25T21:30:00.25Z": {"2024-12-25 21:30:00,25", "1735162200.25", "1735162200250"},
	} {
		for _, spelling := range spellings {
			t.Run(spelling, func(t *testing.T) {
				got, _ := readDates(t, "", spelling)
				same(t, got, []string{want})
			})
		}
	}
}

func TestDoubtfulDatesAreSkipped(t *testing.T) {
	for _, value := range []string{"2024-02-30", "2024-12-25 25:00", "2024-12-25 09:30 EST", "45651", "2024", "24-12-25", "0000-00-00 00:00:00", "09:30"} {
		if got, skips := readDates(t, "", "2024-12-25", value); len(skips) != 1 {
			t.Errorf("%q read as %s", value, got[1])
		}
	}
}

func TestDateOrderHoldsForTheWholeFile(t *testing.T) {
	got, _ := readDates(t, "", "01/02/2024", "13/02/2024")
	same(t, got, []string{"2024-02-01T00:00:00Z", "2024-02-13T00:00:00Z"})

	got, _ = readDates(t, "", "01/02/2024", "02/13/2024")
	same(t, got, []string{"2024-01-02T00:00:00Z", "2024-02-13T00:00:00Z"})

	got, skips := readDates(t, importfile.MonthFirst, "01/02/2024", "13/02/2024")
	same(t, got, []string{"2024-01-02T00:00:00Z"})
	same(t, skips, []string{`line 3: created_at "13/02/2024" does not fit the file's order of day and month`})
}

func readDates(t *testing.T, order importfile.DateOrder, values ...string) (instants, skips []string) {
	t.Helper()
	content := postHeader
	for _, value := range values {
		content += `1,ada,hi,"` + value + "\"\n"
	}
	posts, skips, _ := read(t, importfile.OpenPosts, content, importfile.Options{DateOrder: order})
	for _, post := range posts {
		instants = append(instants, post.CreatedAt.Format(time.RFC3339Nano))
	}
	return instants, skips
}
