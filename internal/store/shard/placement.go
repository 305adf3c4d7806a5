package shard

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/placement"
)

const placementRow = 1

// place checks that each database was given at the position that its placement row records, and writes
// that row in new databases. The rows are marked as sealed in a second step, once all of them exist. So an
// interrupted first start can be finished, while an empty database in a working deployment is refused.
func (s *Set) place(ctx context.Context) error {
	unlock, err := s.shards[0].engine.lock(ctx, "place", migrationWait, nil)
	if err != nil {
		return err
	}
	defer unlock()

	found := make([]*ent.Placement, len(s.shards))
	for position, sh := range s.shards {
		found[position], err = sh.Placement.Query().Where(placement.Slot(0)).Only(ctx)
		if ent.MaskNotFound(err) != nil {
			return err
		}
	}
	s.deployment, s.secret = strings.ToLower(rand.Text()[:8]), []byte(rand.Text())
	if err := s.checkCopy(found); err != nil {
		return err
	}
	if first := slices.IndexFunc(found, func(p *ent.Placement) bool { return p != nil }); first >= 0 {
		s.deployment, s.secret = found[first].Deployment, found[first].Secret
	}
	sealed := slices.ContainsFunc(found, func(p *ent.Placement) bool { return p != nil && p.Sealed })
	for position, sh := range s.shards {
		if problem := s.misplaced(position, found[position], sealed); problem != "" {
			return fmt.Errorf("%s was given as shard %d of %d, but %s", sh.engine.name, position+1, len(s.shards), problem)
		}
	}
	s.openJournal(!slices.ContainsFunc(found, func(p *ent.Placement) bool { return p == nil || p.Upgraded }))
	return s.record(ctx, found)
}

// checkCopy refuses to copy into databases that are in use, and refuses to open an unfinished copy for
// anything but finishing it. A copy gets its own deployment name, so that it never shares Redis keys with
// its source. It keeps the source's secret, so that cursors and signed URLs stay valid.
func (s *Set) checkCopy(found []*ent.Placement) error {
	source, unfinished := s.config.CopyOf, found[0] != nil && found[0].CopyProgress != nil
	switch {
	case source == nil && unfinished:
		return errors.New("these databases hold an unfinished copy; run the same `kith copy` again to finish it")
	case source == nil:
		return nil
	case unfinished && !bytes.Equal(found[0].Secret, source.secret):
		return errors.New("it holds an unfinished copy of another store; give databases that are empty")
	case !unfinished && slices.ContainsFunc(found, func(p *ent.Placement) bool { return p != nil }):
		return errors.New("it is not empty, since Kith has used it; give databases that are new")
	}
	s.secret = source.secret
	return nil
}

// misplaced returns why the database cannot be the shard at that position, or "" if it can.
func (s *Set) misplaced(position int, found *ent.Placement, sealed bool) string {
	switch {
	case found == nil && sealed:
		return "it is empty and the others are in use; check its DSN, or restore it from a backup"
	case found == nil:
		return ""
	case found.Deployment != s.deployment:
		return "it belongs to another deployment; check its DSN"
	case found.Position != position || found.Shards != len(s.shards):
		return fmt.Sprintf("it is shard %d of %d; give every shard, in the order of the first start", found.Position+1, found.Shards)
	}
	return ""
}

func (s *Set) record(ctx context.Context, found []*ent.Placement) error {
	for position, sh := range s.shards {
		if found[position] != nil {
			continue
		}
		row := &ent.Placement{ID: placementRow, Deployment: s.deployment, Secret: s.secret, Position: position, Shards: len(s.shards), Upgraded: true}
		if position == 0 && s.config.CopyOf != nil {
			row.CopyProgress = new("")
		}
		added, err := sh.CreateNew(ctx, row)
		if err != nil {
			return err
		}
		if !added {
			return fmt.Errorf("%s was given twice; each shard needs a database of its own", sh.engine.name)
		}
	}
	for _, sh := range s.shards {
		if err := sh.Placement.Update().Where(placement.Slot(0), placement.Sealed(false)).SetSealed(true).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
