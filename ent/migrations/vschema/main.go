// Command vschema writes the VSchema of the ent schema to deploy/vitess.
package main

import (
	"log"
	"os"

	"github.com/kith/kith/ent/migrations"
)

func main() {
	text, err := migrations.VSchema()
	if err == nil {
		err = os.WriteFile("deploy/vitess/vschema.json", text, 0o644) //nolint:gosec // It is source code.
	}
	if err != nil {
		log.Fatal(err)
	}
}
