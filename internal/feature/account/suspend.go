package account

import (
	"context"
	"reflect"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// Suspension is the event of an account being suspended or restored.
const Suspension outbox.Topic[id.ID] = "account.suspension"

// suspensionEnds is due when a suspension has run its time.
const suspensionEnds outbox.Timer[term] = "account.suspension-ends"

type term struct {
	User  id.ID `json:"user"`
	Until int64 `json:"until"`
}

// Suspend hides an account and ends its logins, until it is restored or until the time, which may be nil. It reports
// whether anything has changed, and fails with NOT_FOUND for a deleted account.
func (s *Service) Suspend(ctx context.Context, order model.Order, of id.ID, until *time.Time) (changed bool, err error) {
	return s.suspend(ctx, order, of, until, false)
}

// SuspendAtLeast is Suspend that leaves a suspension alone if it already lasts as long.
func (s *Service) SuspendAtLeast(ctx context.Context, order model.Order, of id.ID, until *time.Time) (changed bool, err error) {
	return s.suspend(ctx, order, of, until, true)
}

// outlasts compares the ends of two suspensions, where zero is never.
func outlasts(end, other int64) bool { return other != 0 && (end == 0 || end > other) }

func (s *Service) suspend(ctx context.Context, order model.Order, of id.ID, until *time.Time, onlyLonger bool) (changed bool, err error) {
	deed, ends := model.Suspending(of, until), int64(0)
	if until != nil {
		if !until.After(s.shards.Now()) {
			return false, fault.BadInput("until", "until must be in the future.")
		}
		ends = until.UnixMilli()
	}
	err = s.changeOther(ctx, order, of, func(ctx context.Context, tx *outbox.Tx, current *ent.User) error {
		if onlyLonger && current.State == model.Suspended && !outlasts(ends, current.SuspendedUntil) {
			changed = false
			tx.Stale(cache.User.Of(of))
			return nil
		}
		reason := nilIfEmpty(order.Reason)
		changed = current.State != model.Suspended || current.SuspendedUntil != ends || !reflect.DeepEqual(current.SuspensionReason, reason)
		if changed {
			auditlog.Write(tx.Tx, order, deed)
		}
		if changed && until != nil {
			suspensionEnds.Set(tx, *until, term{of, ends})
		}
		Suspension.Emit(tx, of)
		update := updateUser(tx, of).SetState(model.Suspended).SetSuspendedUntil(ends)
		apply(model.Change[string]{Set: true, Value: reason}, update.SetSuspensionReason, update.ClearSuspensionReason)
		return endLogins(ctx, tx, of, 0, update)
	})
	return changed, err
}

// Restore ends a suspension. It fails with NOT_FOUND for a deleted account.
func (s *Service) Restore(ctx context.Context, order model.Order, of id.ID) error {
	return s.changeOther(ctx, order, of, func(ctx context.Context, tx *outbox.Tx, current *ent.User) error {
		if current.State == model.Suspended {
			auditlog.Write(tx.Tx, order, model.ToAccount(model.RestoredUser, of))
		}
		return restore(ctx, tx, of)
	})
}

func restore(ctx context.Context, tx *outbox.Tx, of id.ID) error {
	Suspension.Emit(tx, of)
	return updateUser(tx, of).SetState(model.Active).SetSuspendedUntil(0).ClearSuspensionReason().Exec(ctx)
}

// endSuspension does nothing if the suspension has been lifted or replaced since.
func (s *Service) endSuspension(ctx context.Context, served term) error {
	err := s.changeLocked(ctx, model.Order{}, served.User, func(ctx context.Context, tx *outbox.Tx, current *ent.User) error {
		if current.State != model.Suspended || current.SuspendedUntil != served.Until {
			return nil
		}
		return restore(ctx, tx, served.User)
	})
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

// suspensionOf returns nil unless the user is suspended.
func suspensionOf(row *ent.User) *model.Suspension {
	if row.State != model.Suspended {
		return nil
	}
	terms := &model.Suspension{Reason: row.SuspensionReason}
	if row.SuspendedUntil != 0 {
		terms.Until = new(time.UnixMilli(row.SuspendedUntil).UTC())
	}
	return terms
}

// ErrSuspended tells a user who has proved who they are that they are suspended, why, and until when.
func ErrSuspended(terms *model.Suspension) *fault.Error {
	refusal := &fault.Error{Code: fault.Forbidden, Message: "This account is suspended", Suspension: &fault.Suspension{Reason: terms.Reason, Until: terms.Until}}
	if terms.Until != nil {
		refusal.Message += " until " + terms.Until.Format(time.RFC3339)
	}
	refusal.Message += "."
	if terms.Reason != nil {
		refusal.Message += " Reason: " + *terms.Reason
	}
	return refusal
}
