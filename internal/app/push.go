package app

import (
	"fmt"
	"time"

	"github.com/kith/kith/internal/feature/device"
	"github.com/kith/kith/internal/ops/push"
	"github.com/kith/kith/internal/ops/push/wording"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/pushservice"
)

// PushOptions are the flags for the pushes that Kith sends itself.
type PushOptions struct {
	PushHost       []string `placeholder:"HOST" help:"Also accept Web Push endpoints on this host, such as push.example.com or *.example.com. The services of Chrome, Firefox, Safari and Edge are always accepted."`
	PushContact    string   `placeholder:"URL" help:"A mailto: or https: address at which the browsers' push services can reach you. By default, that of the Kith project."`
	PushText       string   `enum:"on,off" default:"on" placeholder:"on|off" help:"Whether pushes quote the text of posts, comments and messages (default: on)."`
	PushTemplates  string   `placeholder:"FILE" help:"A JSON file with your own wording of pushes, or further languages. English and Chinese are built in."`
	APNsKey        string   `name:"apns-key" placeholder:"FILE" help:"The .p8 key with which to send pushes through APNs. Needs --apns-key-id, --apns-team-id and --apns-topic."`
	APNsKeyID      string   `name:"apns-key-id" placeholder:"ID" help:"The id of that key."`
	APNsTeamID     string   `name:"apns-team-id" placeholder:"ID" help:"The id of your Apple developer team."`
	APNsTopic      string   `name:"apns-topic" placeholder:"BUNDLE" help:"Your app's bundle id."`
	APNsURL        string   `name:"apns-url" placeholder:"URL" help:"Where APNs is, by default https://api.push.apple.com. Development builds need https://api.sandbox.push.apple.com."`
	FCMCredentials string   `name:"fcm-credentials" placeholder:"FILE" help:"The JSON key of the Firebase service account with which to send pushes through FCM."`
	FCMURL         string   `name:"fcm-url" placeholder:"URL" help:"Where FCM is. By default https://fcm.googleapis.com."`
}

// newPushSender reads the push services' credentials and the templates.
func (a *App) newPushSender(sources push.Sources) (*push.Sender, error) {
	o := a.options
	templates, err := wording.Load(o.PushTemplates)
	if err != nil {
		return nil, fmt.Errorf("--push-templates: %w", err)
	}
	services, err := pushservice.New(pushservice.Config{
		Web:  pushservice.WebConfig{Secret: a.Shards.Secret(), Contact: o.PushContact, Hosts: o.PushHost},
		APNs: pushservice.APNsConfig{KeyFile: o.APNsKey, KeyID: o.APNsKeyID, TeamID: o.APNsTeamID, Topic: o.APNsTopic, URL: o.APNsURL},
		FCM:  pushservice.FCMConfig{CredentialsFile: o.FCMCredentials, URL: o.FCMURL},
		Now:  time.Now, // The services check tokens against their own clocks.
	})
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, services.Close)
	a.PushQueue = pushqueue.New(a.Shards, a.Cache, o.Log, a.Activity.Add)
	return &push.Sender{
		Sources: sources, Notifications: a.Notifications, Devices: device.New(a.Shards, a.Cache, a.Outbox, a.Accounts, services),
		Queue: a.PushQueue, Services: services, Templates: templates, HidesText: o.PushText == "off",
	}, nil
}
