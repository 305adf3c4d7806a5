package app

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/account/identity"
	"github.com/kith/kith/internal/feature/content/screen"
)

const (
	defaultLoginIdle = 90 * 24 * time.Hour
	smsTimeout       = 5 * time.Second
)

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

func (o AccountOptions) check() error {
	switch {
	case o.SMS != "" && o.SMS != "log" && !isWebURL(o.SMS):
		return errors.New("--sms takes log, or the http or https URL of your gateway")
	case o.PhoneRegion != "" && !account.IsPhoneRegion(strings.ToUpper(o.PhoneRegion)):
		return fmt.Errorf("--phone-region takes a region's two letters, such as US or CN, not %q", o.PhoneRegion)
	case o.LoginIdle != 0 && o.LoginIdle < time.Second:
		return errors.New("--login-idle must be a second or more")
	case o.JWKS+o.JWTIssuer+o.JWTAudience != "" && (!isWebURL(o.JWKS) || o.JWTIssuer == "" || o.JWTAudience == ""):
		return errors.New("an identity provider needs all of --jwks-url (http or https), --jwt-issuer and --jwt-audience")
	}
	return nil
}

// WebhookSecret returns the secret with which this deployment signs its webhook requests.
func (a *App) WebhookSecret() string {
	return cmp.Or(a.options.WebhookSecret, "whsec_"+base64.StdEncoding.EncodeToString(sign.Derive(a.Shards.Secret(), "webhook")))
}

func (a *App) accountConfig(check *screen.Screen) account.Config {
	o := a.options
	config := account.Config{
		Passwords:    account.NewPasswords(cmp.Or(o.PasswordMemory, account.PasswordMemory)),
		Screen:       check,
		RequirePhone: o.RequirePhone, PhoneRegion: strings.ToUpper(o.PhoneRegion), Send: a.sendText,
		LoginIdle: cmp.Or(o.LoginIdle, defaultLoginIdle),
	}
	if o.JWKS != "" {
		config.Provider = identity.New(identity.Config{JWKS: o.JWKS, Issuer: o.JWTIssuer, Audience: o.JWTAudience, AudienceClaim: o.JWTAudienceClaim, Now: o.Now, Log: o.Log})
		a.closers = append(a.closers, config.Provider.Close)
	}
	return config
}

func (a *App) sendText(ctx context.Context, text account.Text) error {
	if !isWebURL(a.options.SMS) {
		a.options.Log.Info("a phone code; send these by SMS with --sms URL", "phone", text.Phone, "code", text.Code, "purpose", text.Purpose)
		return nil
	}
	body, err := json.Marshal(text)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, smsTimeout)
	defer cancel()
	_, err = a.webhooks.Post(ctx, a.options.SMS, body)
	return err
}
