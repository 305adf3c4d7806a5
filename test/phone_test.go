package test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const (
	annsPhone, otherPhone = "+12025550143", "+12025550144"

	logInWithCode = `mutation($phone: String!, $code: String!) { logInWithCode(phone: $phone, code: $code) { token viewer { phone } } }`
	changePhone   = `mutation($phone: String!, $code: String!, $password: String) { changePhone(phone: $phone, code: $code, password: $password) { phone } }`
)

func withPhone(handle, phone, code string) kit.Vars {
	return kit.Vars{"input": kit.Vars{"handle": handle, "phone": phone, "code": code}}
}

func bindPhone(w *kit.World, u *kit.User, phone string) {
	u.Must(changePhone, kit.Vars{"phone": phone, "code": w.Code(phone, "CHANGE_PHONE"), "password": kit.Password})
}

func TestANumberHasOneAccountHoweverItIsSpelled(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		nobody := w.Client("")
		kit.Equal(t, "field", nobody.Fails("BAD_USER_INPUT", register, registration("ann")).Get("extensions.field").String(), "phone")
		signUp := withPhone("ann", "+1 (202) 555-0143", w.Code(annsPhone, "REGISTER"))
		ann := w.Client(nobody.Must(register, signUp).Get("register.token").String())
		kit.Equal(t, "phone", ann.Must(`{ viewer { phone } }`, nil).Get("viewer.phone").String(), annsPhone)
		kit.Equal(t, "a repeat", nobody.Fails("CONFLICT", register, signUp).Get("extensions.field").String(), "handle")
		for _, spelling := range []string{annsPhone, "0012025550143"} {
			taken := nobody.Fails("CONFLICT", register, withPhone("bob", spelling, w.Code(annsPhone, "REGISTER")))
			kit.Equal(t, "field", taken.Get("extensions.field").String(), "phone")
		}
		nobody.Fails("INVALID_CREDENTIALS", register, withPhone("bob", annsPhone, "a guess"))
		nobody.Must(register, withPhone("bob", "030 901820", w.Code("+4930901820", "REGISTER")))

		// An account without a password sets its first one, and then signs in by number.
		ann.Must(`mutation { changePassword(newPassword: "a first password") { id } }`, nil)
		nobody.Must(logIn, kit.Vars{"who": "+1 202-555-0143", "password": "a first password"})
		const fromContacts = "\u202A+1\u00A0(202)\u00A0555\u20110143\u202C"
		nobody.Must(logIn, kit.Vars{"who": fromContacts, "password": "a first password"})
		nobody.Must(logInWithCode, kit.Vars{"phone": fromContacts, "code": w.Code(annsPhone, "LOG_IN")})
		nobody.Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "0012025550143", "password": "a first password"})
		w.CheckIsClean()
	}, func(o *app.Options, _ *app.ServeOptions) { o.RequirePhone, o.PhoneRegion = true, "de" })
}

func TestANumberGetsOneTextAMinuteAndTenADay(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		nobody := w.Client("")
		atOnce(12, func(n int) {
			nobody.Do(`mutation($phone: String!, $purpose: PhoneCodePurpose!) {
				a: requestPhoneCode(phone: $phone, purpose: $purpose) { resendAt } b: requestPhoneCode(phone: $phone, purpose: $purpose) { resendAt } }`,
				kit.Vars{"phone": []string{annsPhone, "+1 (202) 555-0143", "+1-202-555-0143"}[n%3], "purpose": []string{"REGISTER", "LOG_IN", "RESET_PASSWORD", "CHANGE_PHONE"}[n%4]})
		})
		kit.Equal(t, "texts", len(w.Texts(annsPhone)), 1)
		for range 9 {
			w.Code(annsPhone, "LOG_IN")
		}
		w.Advance(time.Hour)
		w.Flush()
		wait := nobody.Fails("RATE_LIMITED", kit.RequestCode, kit.Vars{"phone": annsPhone, "purpose": "LOG_IN"}).Get("extensions.retryAfterSeconds").Int()
		kit.Equal(t, "hours to wait", wait/3600, 22)
		w.Advance(time.Duration(wait) * time.Second)
		w.Code(annsPhone, "LOG_IN")
		kit.Equal(t, "texts", len(w.Texts(annsPhone)), 11)
		nobody.Fails("BAD_USER_INPUT", kit.RequestCode, kit.Vars{"phone": "202 555 0143", "purpose": "LOG_IN"})
	})
}

func TestACodeHasFiveMinutesFiveTriesAndOneUse(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		nobody := w.Client("")
		bindPhone(w, w.User("ann"), annsPhone)
		try := func(phone, code string) kit.Response {
			return nobody.Do(logInWithCode, kit.Vars{"phone": phone, "code": code})
		}
		wrong := try(annsPhone, "000000x")
		kit.Equal(t, "a wrong code", wrong.Code(), "INVALID_CREDENTIALS")
		kit.Equal(t, "a right code without an account", try(otherPhone, w.Code(otherPhone, "LOG_IN")).Raw, wrong.Raw)
		kit.Equal(t, "a code for another purpose", try(annsPhone, w.Code(annsPhone, "RESET_PASSWORD")).Raw, wrong.Raw)
		for guesses, want := range map[int]string{4: "", 5: "INVALID_CREDENTIALS"} {
			code := w.Code(annsPhone, "LOG_IN")
			atOnce(guesses, func(int) { try(annsPhone, "guess") })
			kit.Equal(t, fmt.Sprint("after guesses: ", guesses), try(annsPhone, code).Code(), want)
		}
		code := w.Code(annsPhone, "LOG_IN")
		w.Advance(5 * time.Minute)
		kit.Equal(t, "a late code", try(annsPhone, code).Raw, wrong.Raw)

		var winners atomic.Int64
		code = w.Code(annsPhone, "LOG_IN")
		atOnce(6, func(int) {
			if try(annsPhone, code).Code() == "" {
				winners.Add(1)
			}
		})
		kit.Equal(t, "uses", winners.Load(), 1)
	})
}

func TestGatewayGetsASignedPostAndItsFailureCostsNoAllowance(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		verifier, err := standard.NewWebhook(w.App().WebhookSecret())
		kit.Equal(t, "error", err, nil)
		var working atomic.Bool
		texts := make(chan gjson.Result, 1)
		gateway := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); verifier.Verify(body, r.Header) != nil || !working.Load() {
				// A code whose delivery fails must not be usable, or someone could guess it.
				w.Client("").On(1).Fails("INVALID_CREDENTIALS", register, withPhone("eve", annsPhone, gjson.GetBytes(body, "code").Str))
				answer.WriteHeader(http.StatusBadGateway)
			} else {
				texts <- gjson.ParseBytes(body)
			}
		}))
		defer gateway.Close()
		w.Servers[0].Restart(func(o *app.Options, _ *app.ServeOptions) { o.SMS = gateway.URL })
		nobody, ask := w.Client("").On(0), kit.Vars{"phone": "+1 202 555 0143", "purpose": "REGISTER"}
		for range 11 {
			nobody.Fails("UNAVAILABLE", kit.RequestCode, ask)
		}
		working.Store(true)
		nobody.Must(kit.RequestCode, ask)
		text := <-texts
		kit.Equal(t, "the text", text.Get("[phone,purpose]").Raw, `["+12025550143","REGISTER"]`)
		nobody.Must(register, withPhone("ann", annsPhone, text.Get("code").String()))
		kit.Equal(t, "codes in the log", w.Texts(annsPhone), nil)
	})
}

func TestStalledSignUpLosesItsHandleAndNumberAndStrandsNeither(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		bob, code := w.User("bob").On(1), w.Code(annsPhone, "REGISTER")
		var begun atomic.Int64 // The transactions are: the code, the blank account, two claims, the last step.
		stalled := w.Servers[0].HoldWhen("the last step", func(s kit.Step) bool { return strings.HasPrefix(s.Text, "BEGIN") && begun.Add(1) == 5 })
		wait := meanwhile(func() { w.Client("").On(0).Fails("CONFLICT", register, withPhone("ann", annsPhone, code)) })
		stalled.Reached()
		kit.Equal(t, "half an account", bob.Must(`{ user(handle: "ann") { id } }`, nil).Raw, `{"user":null}`)
		w.Advance(time.Minute)
		bob.Must(kit.RequestCode, kit.Vars{"phone": annsPhone, "purpose": "CHANGE_PHONE"})
		bob.Must(changePhone, kit.Vars{"phone": annsPhone, "code": w.Texts(annsPhone)[1], "password": kit.Password})
		stalled.Release()
		wait()
		w.User("ann")
		kit.Equal(t, "the number's owner", w.Client("").Must(logIn, kit.Vars{"who": annsPhone, "password": kit.Password}).Get("logIn.token").Exists(), true)
		w.CheckIsClean()
	})
}
