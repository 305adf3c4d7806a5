package eventlog

import (
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/store/webhook"
)

// ParseTypes returns the types of events with those names. field is where they were given.
func ParseTypes(field string, names []string) (types []model.EventType, _ error) {
	known := model.EventTypes()
	for _, name := range names {
		if !slices.Contains(known, model.EventType(name)) {
			all := slice.Map(known, func(t model.EventType) string { return string(t) })
			return nil, fault.BadInput(field, "%s names %.40q, which is no type of event. Choose from %s.", field, name, strings.Join(all, ", "))
		}
		if !slices.Contains(types, model.EventType(name)) {
			types = append(types, model.EventType(name))
		}
	}
	return types, nil
}

// registerWebhooks teaches the queue every type of event, since it may hold some that a process with other flags
// has queued.
func (s *Service) registerWebhooks() {
	if s.config.Webhooks == nil {
		return
	}
	s.post = map[model.EventType]func(*shard.Tx, map[id.ID]Entry) error{}
	for _, eventType := range model.EventTypes() {
		queue := webhook.Register(s.config.Webhooks, string(eventType), func(ctx context.Context, e Entry) (*Described, error) {
			described, err := s.Describe(ctx, []Entry{e})
			return &described[0], err
		})
		if slices.Contains(s.config.Posted, eventType) {
			s.post[eventType] = queue
		}
	}
}

func (s *Service) queueWebhooks(tx *shard.Tx, entries []Entry) error {
	byType := map[model.EventType]map[id.ID]Entry{}
	for _, e := range entries {
		if s.post[e.Type] == nil {
			continue
		}
		if byType[e.Type] == nil {
			byType[e.Type] = map[id.ID]Entry{}
		}
		byType[e.Type][e.ID] = e
	}
	for eventType, owed := range byType {
		if err := s.post[eventType](tx, owed); err != nil {
			return err
		}
	}
	return nil
}
