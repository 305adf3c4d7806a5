package check

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/kith/kith/internal/store/audit"
)

func (r *run) printFindings(name string, a *audit.Audit, counted bool) {
	if counted {
		r.printf("%-26s %11d checked", name, a.Rows)
	} else {
		r.printf("%-38s checked", name)
	}
	if a.Differences > 0 {
		r.printf(", %d wrong", a.Differences)
	}
	if a.Repaired > 0 {
		r.printf(", %d mended", a.Repaired)
	}
	r.printf("\n")
	if a.Note != "" {
		r.printf("    %s\n", a.Note)
	}
	for _, example := range a.Examples {
		r.printf("    %s\n", example)
	}
	if more := a.Differences - len(a.Examples); more > 0 {
		r.printf("    and %d more\n", more)
	}
}

func (r *run) printVerdict() {
	switch {
	case r.found == 0:
		r.printf("No differences.\n")
	case !r.Repair:
		r.printf("Differences: %d. `kith check --repair` mends those that can be derived.\n", r.found)
	default:
		r.printf("Differences: %d mended, %d left.\n", r.repaired, r.found-r.repaired)
	}
}

// printf prints numbers with thousands separators. It ignores write errors, so that a closed pipe does not
// stop a check.
func (r *run) printf(format string, args ...any) {
	_, _ = message.NewPrinter(language.English).Fprintf(r.Out, format, args...)
}
