package kit

import (
	"slices"
	"sync"
	"time"
)

// sentCodes holds the verification codes that the servers have logged, by phone number.
type sentCodes struct {
	mu    sync.Mutex
	codes map[string][]string
}

func (t *sentCodes) add(phone, code string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.codes == nil {
		t.codes = map[string][]string{}
	}
	t.codes[phone] = append(t.codes[phone], code)
}

// Texts returns the codes that were sent to a phone number, oldest first. The number must be in
// E.164 form.
func (w *World) Texts(phone string) []string {
	w.sentCodes.mu.Lock()
	defer w.sentCodes.mu.Unlock()
	return slices.Clone(w.sentCodes.codes[phone])
}

// RequestCode asks for a verification code to be sent to $phone, for $purpose.
const RequestCode = `mutation($phone: String!, $purpose: PhoneCodePurpose!) { requestPhoneCode(phone: $phone, purpose: $purpose) { expiresAt resendAt } }`

// Code requests a verification code for a number in E.164 form, and returns it. It first moves the
// clock by a minute, because a number gets only one code a minute.
func (w *World) Code(phone, purpose string) string {
	w.t.Helper()
	w.Advance(time.Minute)
	w.Client("").Must(RequestCode, Vars{"phone": phone, "purpose": purpose})
	codes := w.Texts(phone)
	if len(codes) == 0 {
		return "none"
	}
	return codes[len(codes)-1]
}
