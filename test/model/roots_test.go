package model

import (
	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// answer resolves a field of Query, or carries out one of Mutation.
func (v *viewer) answer(name string, args gjson.Result) value {
	if refused := v.refuses(name, args); refused != nil {
		return refused
	}
	id, input := args.Get("id").String(), args.Get("input")
	switch name {
	case "viewer":
		return unless(v.isNobody(), v.self())
	case "node":
		return v.node(id)
	case "nodes":
		return mapped(kit.Strings(args.Get("ids")), v.node)
	case "user":
		return v.findUser(args)
	case "post":
		return v.findPost(args)
	case "feed":
		return page(v, "Post", newestFirst, args, v.feed(args))
	case "topic":
		return v.topic(args.Get("name").Str)
	case "searchUsers", "searchPosts", "searchCommunities", "searchTopics":
		return v.search(name, args)
	case "suggestedUsers":
		return v.suggestedUsers()
	case "matchContacts":
		return v.matchContacts(args.Get("phones").Array())

	case "register":
		return v.register(input)
	case "logIn":
		return v.logIn(args.Get("identifier").String(), args.Get("password").String())
	case "requestPhoneCode":
		return fixed("PhoneCodeRequest", fields{"expiresAt": new(opaque), "resendAt": new(opaque)})
	case "logInWithCode":
		return v.logInWithCode(args, "LOG_IN")
	case "resetPassword":
		return v.logInWithCode(args, "RESET_PASSWORD")
	case "upsertUsers":
		return mapped(args.Get("users").Array(), v.upsertUser)
	case "createLogin":
		return v.createLogin(lookUp(v.users, args.Get("userId").Str))
	case "deleteUser":
		return v.deleteUser(lookUp(v.users, args.Get("userId").Str))
	case "changePassword":
		return v.changePassword(args)
	case "changePhone":
		return v.changePhone(args)
	case "updatePrivacy":
		return v.updatePrivacy(input)
	case "deleteAccount":
		return v.deleteAccount(args.Get("password").String())
	case "logOut":
		return v.logOut(args.Get("deviceId"))
	case "updateProfile":
		return v.updateProfile(input)
	case "follow", "unfollow", "acceptFollowRequest", "removeFollower", "block", "unblock", "mute", "unmute", "hidePostsFrom", "showPostsTo":
		return v.relate(name, args.Get("userId").String())
	case "requestFriend", "acceptFriend", "unfriend", "setRemark":
		return v.befriend(name, args)
	case "createAudienceList":
		return v.createAudienceList(args)
	case "updateAudienceList":
		return v.updateAudienceList(args)
	case "deleteAudienceList":
		return v.deleteAudienceList(id)
	case "uploadMedia", "startUpload", "finishUpload":
		return v.upload(name, args)
	case "addFavorite", "removeFavorite":
		return v.setFavorite(args, name == "addFavorite")
	case "createPost":
		return v.createPost(input)
	case "updatePost":
		return v.updatePost(input)
	case "deletePost", "restorePost":
		return v.setDeleted(id, name == "deletePost")
	case "createShortLink", "deleteShortLink":
		return v.changeLinks(args)
	case "report":
		return v.makeReport(args.Get("subjectId").String())
	case "admin", "reports", "resolveReport", "removeContent", "setSuspended", "endLogins", "setAdmin", "revokeKey", "replayEvents", "retryWebhooks":
		return v.administer(name, args)
	case "likePost", "unlikePost":
		return v.likePost(args, name == "likePost")
	case "vote":
		return v.vote(args)
	case "pinPost":
		return v.pinPost(id, args.Get("pinned").Bool())
	case "updateComment":
		return v.updateComment(input)
	case "addComment":
		return v.addComment(input)
	case "deleteComment":
		return v.deleteComment(id)
	case "likeComment", "unlikeComment":
		return v.likeComment(args, name == "likeComment")
	case "setNotificationPreference":
		return v.setPreference(args)
	case "webPushKey", "registerPush", "unregisterPush":
		return v.answerPush(name, args)
	case "markNotificationsRead":
		return v.markNotificationsRead(args.Get("upTo"), args.Get("kinds"))
	default:
		return v.answerCommunities(name, args)
	}
}

func (v *viewer) answerCommunities(name string, args gjson.Result) value {
	switch {
	case name == "community":
		return v.findCommunity(args)
	case name == "createCommunity":
		return v.createCommunity(args.Get("input"))
	case name == "updateCommunity":
		return v.updateCommunity(args.Get("input"))
	case isAboutCommunities("Mutation." + name):
		return v.changeCommunity(name, args)
	default:
		return v.answerChat(name, args)
	}
}

func (v *viewer) answerChat(name string, args gjson.Result) value {
	id, input := args.Get("id").String(), args.Get("input")
	switch name {
	case "conversation":
		return v.conversation(find(v, v.conversations, id, v.inConversation))
	case "openDirectConversation":
		return v.openDirect(args.Get("userId").Str)
	case "createGroup":
		return v.createGroup(input.Get("title").Str, kit.Strings(input.Get("memberIds")))
	case "renameGroup", "addGroupMembers", "removeGroupMember", "leaveGroup":
		return v.changeGroup(name, args)
	case "sendMessage":
		return v.sendMessage(input)
	case "recallMessage":
		return v.recallMessage(id)
	case "editMessage":
		return v.editMessage(id, args.Get("text").Str)
	case "reactToMessage":
		return v.reactToMessage(id, args.Get("emoji").Str)
	case "muteConversation":
		return v.muteConversation(args)
	case "answerMessageRequest":
		return v.answerMessageRequest(args)
	case "setTyping":
		return v.setTyping(args.Get("conversationId").Str)
	case "markDelivered", "markRead":
		return v.mark(args, name == "markRead")
	case "adjustWallet":
		return v.adjustWallet(args)
	case "sendRedPacket":
		return v.sendRedPacket(input)
	case "grabRedPacket":
		return v.grab(id)
	default:
		panic("the model has no field " + name)
	}
}

func (v *viewer) feed(args gjson.Result) []entry {
	scope := args.Get("scope").String()
	return entries(where(v.postsOfKind(args), func(p *post) bool { return v.inFeed(scope, p) }), v.post)
}

// postsOfKind returns the posts of the kind that the arguments name, or all if they name none.
func (n *network) postsOfKind(args gjson.Result) []*post {
	kind := args.Get("kind").Str
	return where(n.posts, func(p *post) bool { return kind == "" || p.kind == kind })
}

func (v *viewer) findPost(args gjson.Result) value {
	if externalID := args.Get("externalId"); externalID.Exists() {
		p := v.postKnownAs(externalID.Str)
		return unless(p == nil || !v.seesExternalID(p.author), v.post(p))
	}
	return v.postSeen(find(v, v.posts, args.Get("id").String(), v.readsPost))
}

func (v *viewer) findUser(args gjson.Result) value {
	u := find(v, v.users, args.Get("id").String(), v.findsUser)
	if handle := args.Get("handle"); handle.Exists() {
		u = v.named(handle.String())
	}
	if phone := args.Get("phone"); phone.Exists() {
		u = first(v.users, func(u *user) bool { return u == v.named(phone.String()) && u.findable })
	}
	if externalID := args.Get("externalId"); externalID.Exists() {
		u = first(v.users, func(u *user) bool { return u == v.userKnownAs(externalID.Str) && v.seesExternalID(u) })
	}
	if u == nil || !v.findsUser(u) {
		return nil
	}
	return v.user(u)
}

func (v *viewer) node(id string) value {
	if id == string(v.me.viewerID) {
		return v.self()
	}
	if u := find(v, v.users, id, v.findsUser); u != nil {
		return v.user(u)
	}
	if p := find(v, v.posts, id, v.readsPost); p != nil {
		return v.postSeen(p)
	}
	if c := find(v, v.comments, id, v.seesComment); c != nil {
		return v.comment(c)
	}
	if c := find(v, v.communities, id, v.findsCommunity); c != nil {
		return v.community(c)
	}
	if l := find(v, v.audienceLists, id, v.seesAudienceList); l != nil {
		return v.audienceList(l)
	}
	if f := find(v, v.files, id, v.seesFile); f != nil {
		return v.file(f)
	}
	if c := find(v, v.conversations, id, v.inConversation); c != nil {
		return v.conversation(c)
	}
	if m := find(v, v.messages(), id, v.readsMessage); m != nil {
		return v.message(m)
	}
	if p := find(v, v.packets, id, v.seesPacket); p != nil {
		return v.packet(p)
	}
	if id == string(v.me.walletID) {
		return v.wallet(v.me)
	}
	return v.notification(find(v, v.notifications, id, v.seesNotification))
}
