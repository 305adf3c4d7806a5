package apikey

import (
	"context"
	"errors"

	"github.com/kith/kith/ent/apikey"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// A key's last use is noted in memory and stored now and then. The cached row does not need it, so nothing is invalidated.

func (s *Service) noteUse(key id.ID, at int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used[key] = max(s.used[key], at)
}

// FlushUses stores when this process last saw each key. What cannot be stored is kept for the next call.
func (s *Service) FlushUses(ctx context.Context) (err error) {
	s.mu.Lock()
	used := s.used
	s.used = map[id.ID]int64{}
	s.mu.Unlock()
	for key, at := range used {
		storeErr := s.shards.For(key.Slot()).APIKey.Update().Where(shard.Keyed(apikey.FieldID, key), apikey.LastUsedAtLT(at)).SetLastUsedAt(at).Exec(ctx)
		if storeErr != nil {
			s.noteUse(key, at)
			err = errors.Join(err, storeErr)
		}
	}
	return err
}
