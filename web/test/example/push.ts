import assert from "node:assert/strict";

import { becomes, button } from "./screen";
import type { Scenarios } from "./stage";

const shown = "navigator.serviceWorker.ready.then((worker) => worker.getNotifications()).then((all) => all.map(({ title, body }) => `${title} | ${body}`))";

// Chromium's getNotifications deletes a notification that is stored but not yet on display, so the test first waits for this flag.
const flagWhenShown = `{
  const show = registration.showNotification.bind(registration);
  registration.showNotification = (...args) => show(...args).then(() => void (self.hasShown = true));
}`;

// Only the system can click a notification, so the worker is handed an event. Such a one may not focus a tab.
const click = `registration.getNotifications().then(([notification]) =>
  void dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil: (work) => work.catch(() => null) })))`;

export const push: Scenarios = {
  async "shows pushes once they are turned on, opens their screen, and unsubscribes when they are turned off"({ ann, ben, pushService, visit }) {
    const post = await ann.post("Ring me");
    const { page, wire } = await visit(ann, "/settings/notifications");
    const context = page.context();
    const devTools = await context.newCDPSession(page);
    let registrationId = "";
    devTools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => (registrationId = registrations[0]?.registrationId ?? registrationId));
    await devTools.send("ServiceWorker.enable");
    const subscription = pushService.subscribe((data) => void devTools.send("ServiceWorker.deliverPushMessage", { origin: wire.origin, registrationId, data }));
    await context.addInitScript(`
      const subscription = { toJSON: () => (${JSON.stringify(subscription)}), unsubscribe: async () => sessionStorage.removeItem("subscribed") };
      PushManager.prototype.subscribe = async ({ applicationServerKey }) => (sessionStorage.setItem("subscribed", applicationServerKey), subscription);
      PushManager.prototype.getSubscription = async () => subscription;`);
    await context.grantPermissions(["notifications"]);
    await page.reload();
    const subscribedWith = () => page.evaluate(() => sessionStorage.getItem("subscribed"));

    await button(page, "Turn on").click();
    await button(page, "Turn off").waitFor();
    assert.deepEqual({ webPushKey: await subscribedWith() }, await ann.must("{ webPushKey }"));
    const worker = context.serviceWorkers()[0]!;
    await worker.evaluate(flagWhenShown);
    await ben.like(post);
    await becomes(() => worker.evaluate("self.hasShown"), true);
    assert.deepEqual(await page.evaluate(shown), [`${ben.handle} liked your post | Ring me`]);
    await worker.evaluate(click);
    await page.waitForURL(`**/posts/${post}`);
    await becomes(() => page.evaluate(shown), []);

    await page.goto(`${wire.origin}/settings/notifications`, { waitUntil: "networkidle" });
    const [answer] = await Promise.all([page.waitForResponse((each) => /"UnregisterPush"/.test(each.request().postData() ?? "")), button(page, "Turn off").click()]);
    assert.match(await answer.text(), /"unregisterPush":"push_/);
    await button(page, "Turn on").waitFor();
    assert.equal(await subscribedWith(), null);
  },
};
