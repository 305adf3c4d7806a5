package account

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/phonecode"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// A phone number has one valid code at a time. The tries left and the codes sent are counted in
// SQL, under the row's lock. The limits therefore apply across all servers, and survive the loss of
// the cache.
const (
	codeLifetime = 5 * time.Minute
	codeTries    = 5
	resendAfter  = time.Minute
	codesPerDay  = 10
	day          = 24 * time.Hour
)

// Text is a text message with a code, to be sent to a phone.
type Text struct {
	Phone   string                 `json:"phone"`
	Code    string                 `json:"code"`
	Purpose model.PhoneCodePurpose `json:"purpose"`
}

func (s *Service) digest(of string) string { return hex.EncodeToString(s.codeKey.Sum([]byte(of))[:16]) }

func (s *Service) codeHash(t Text) string {
	return s.digest(fmt.Sprintf("%s %s %s", t.Phone, t.Purpose, t.Code))
}

// codeRow returns the key, the slot and the predicate of the row that holds a number's code.
func (s *Service) codeRow(phone string) (key string, slot id.Slot, where predicate.PhoneCode) {
	key = s.digest(phone)
	slot = id.SlotOf([]byte(key))
	return key, slot, phonecode.And(phonecode.Slot(slot), phonecode.ID(key))
}

// RequestCode sends a code to any number. It does not check whether the number has an account.
func (s *Service) RequestCode(ctx context.Context, written string, purpose model.PhoneCodePurpose) (*model.PhoneCodeRequest, error) {
	phone, err := s.normalPhone(written)
	if err != nil {
		return nil, err
	}
	number, _ := rand.Int(rand.Reader, big.NewInt(1_000_000)) // It never fails.
	text := Text{phone, fmt.Sprintf("%06d", number), purpose}
	// A failed send does not count towards the limit, so a client must not be able to make it fail
	// by disconnecting.
	ctx = context.WithoutCancel(ctx)
	sends, err := s.editSends(ctx, phone, reserveSend)
	if err != nil {
		return nil, err
	}
	sent := sends[len(sends)-1]
	if err := s.config.Send(ctx, text); err != nil {
		_, undoErr := s.editSends(ctx, phone, func(sends []id.ID, _ time.Time) ([]id.ID, error) {
			return slices.DeleteFunc(sends, func(at id.ID) bool { return at == sent }), nil
		})
		return nil, &fault.Error{Code: fault.Unavailable, Message: "The code could not be sent. Try again shortly.", Cause: errors.Join(err, undoErr)}
	}
	// The code becomes valid only after it was sent. Failed sends are not rate limited, so a
	// failing gateway would otherwise give an attacker unlimited tries.
	request := &model.PhoneCodeRequest{ExpiresAt: sent.Time().Add(codeLifetime), ResendAt: nextSend(sends)}
	_, slot, where := s.codeRow(phone)
	return request, s.shards.For(slot).PhoneCode.Update().Where(where).
		SetCodeHash(s.codeHash(text)).SetTriesLeft(codeTries).SetExpiresAt(request.ExpiresAt.UnixMilli()).Exec(ctx)
}

// editSends lets edit change the list of times at which the number was sent a code in the last day.
// It stores the new list and returns it. The times are encoded as ids.
func (s *Service) editSends(ctx context.Context, phone string, edit func([]id.ID, time.Time) ([]id.ID, error)) (sends []id.ID, err error) {
	key, slot, where := s.codeRow(phone)
	err = s.shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) error {
		tx.Queue(shard.OnlyNew(shard.Insert(tx, &ent.PhoneCode{ID: key, ExpiresAt: tx.Began.UnixMilli()})))
		row, err := tx.PhoneCode.Query().Where(where, shard.Locked).Only(ctx)
		if err != nil {
			return err
		}
		sends = slices.DeleteFunc(id.Unpack(row.Sends), func(sent id.ID) bool { return tx.Began.Sub(sent.Time()) >= day })
		sends, err = edit(sends, tx.Began)
		if err != nil {
			return err
		}
		update := tx.PhoneCode.Update().Where(where).SetSends(id.Pack(sends))
		if row.ExpiresAt < tx.Began.UnixMilli() {
			// A later expiry keeps the row from being trimmed. Zero tries keep the expired code unusable.
			update.SetExpiresAt(tx.Began.UnixMilli()).SetTriesLeft(0)
		}
		return update.Exec(ctx)
	})
	return sends, err
}

// reserveSend adds a send at now, or fails with RATE_LIMITED if it is too early for one.
func reserveSend(sends []id.ID, now time.Time) ([]id.ID, error) {
	if wait := nextSend(sends).Sub(now); wait > 0 {
		return nil, &fault.Error{Code: fault.RateLimited, RetryAfter: wait,
			Message: "A number gets one code a minute and 10 a day. Wait for retryAfterSeconds, then try again."}
	}
	return append(sends, id.First(now)), nil
}

func nextSend(sends []id.ID) (allowed time.Time) {
	if len(sends) > 0 {
		allowed = sends[len(sends)-1].Time().Add(resendAfter)
	}
	if len(sends) >= codesPerDay && sends[0].Time().Add(day).After(allowed) {
		return sends[0].Time().Add(day)
	}
	return allowed
}

// spendCode checks a code. A correct code cannot be used again, and a wrong one costs one try.
func (s *Service) spendCode(ctx context.Context, phone string, purpose model.PhoneCodePurpose, code string) error {
	var right bool
	_, slot, where := s.codeRow(phone)
	err := s.shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) error {
		right = false
		live, err := tx.PhoneCode.Query().Where(where, phonecode.TriesLeftGT(0), phonecode.ExpiresAtGT(tx.Began.UnixMilli()), shard.Locked).Only(ctx)
		if err != nil {
			return ent.MaskNotFound(err)
		}
		left := live.TriesLeft - 1
		right = hmac.Equal([]byte(live.CodeHash), []byte(s.codeHash(Text{phone, code, purpose})))
		if right {
			left = 0
		}
		return tx.PhoneCode.Update().Where(where).SetTriesLeft(left).Exec(ctx)
	})
	if err == nil && !right {
		return errWrongCode()
	}
	return err
}

func errWrongCode() error {
	return fault.New(fault.InvalidCredentials, "The number or the code is wrong, or the code has lapsed. Ask for a new one.")
}
