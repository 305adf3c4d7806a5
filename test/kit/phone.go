package kit

import (
	"slices"
	"sync"
	"time"
)

// texts are the codes that the servers have logged, by number.
type texts struct {
	mu    sync.Mutex
	codes map[string][]string
}

func (t *texts) add(phone, code string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.codes == nil {
		t.codes = map[string][]string{}
	}
	t.codes[phone] = append(t.codes[phone], code)
}

// Texts returns the codes that a number in E.164 has been sent, oldest first.
func (w *World) Texts(phone string) []string {
	w.texts.mu.Lock()
	defer w.texts.mu.Unlock()
	return slices.Clone(w.texts.codes[phone])
}

// RequestCode asks for a text to $phone, for $purpose.
const RequestCode = `mutation($phone: String!, $purpose: PhoneCodePurpose!) { requestPhoneCode(phone: $phone, purpose: $purpose) { expiresAt resendAt } }`

// Code waits a minute, has a number in E.164 sent a code, and returns it.
func (w *World) Code(phone, purpose string) string {
	w.t.Helper()
	w.Advance(time.Minute)
	w.Client("").Must(RequestCode, Vars{"phone": phone, "purpose": purpose})
	return append([]string{"none"}, w.Texts(phone)...)[len(w.Texts(phone))]
}
