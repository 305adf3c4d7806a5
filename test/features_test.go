package test

import (
	"testing"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/test/kit"
)

func TestEachTableHasOneOwnerWhoErasesItOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	owners, steps := map[string]int{}, map[string]bool{}
	for _, f := range kit.NewWorld(t, kit.Embedded).App().Definitions {
		for _, step := range f.Erasure {
			if steps[step.Name] || step.Before != "" && !steps[step.Before] {
				t.Errorf("the erasure step %q has a name that is taken, or comes before a step that no earlier feature has", step.Name)
			}
			steps[step.Name] = true
			for _, table := range step.Tables {
				owners[table]++
			}
		}
		for table, reason := range f.Retained {
			if reason != "" {
				owners[table]++
			}
		}
	}
	for _, table := range ent.Tables {
		if owners[table.Name] != 1 {
			t.Errorf("the table %s is named %d times: name it once in its feature's Definition, in an erasure step or in Retained", table.Name, owners[table.Name])
		}
	}
}
