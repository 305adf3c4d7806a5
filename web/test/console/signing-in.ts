import assert from "node:assert/strict";

import { becomes, button, shows, signIn } from "../example/screen";
import { must, testPassword } from "../kith";
import { bindPhone, loginCount } from "./api";
import { alerts, heading, row, signInWithToken } from "./screen";
import type { Scenarios } from "./stage";

export const signingIn: Scenarios = {
  async "turns away a user who is no admin, signs an admin in by password, and leaves nothing behind"({ ann, ben, kith, visit }) {
    const { page } = await visit(`accounts?search=${ben.handle}`, null);
    await signIn(page, ann.handle, "not her password");
    await alerts(page, "password is wrong");
    await signIn(page, ann.handle, testPassword);
    await alerts(page, `kith admin grant ${ann.handle}`);
    assert.equal(await loginCount(ann), 1);

    await kith.grantAdmin(ann.handle);
    await button(page, "Sign in").click();
    await shows(page, `@${ben.handle}`);
    await page.reload();
    await shows(page, `@${ben.handle}`);
    assert.equal(await loginCount(ann), 2);

    await button(page, "Sign out").click();
    await button(page, "Sign in").waitFor();
    await becomes(() => loginCount(ann), 1);
    assert.doesNotMatch(page.url() + (await page.content()), /ann_|ben_/);
    assert.equal(await page.evaluate("sessionStorage.length + localStorage.length"), 0);
  },

  async "signs in by a phone code, and returns to sign-in when the login or the role is ended"(stage) {
    const { ann, admin, kith, front, visit } = stage;
    const phone = await bindPhone(stage, ann);
    const usedCode = kith.codeSentTo(phone);
    await kith.grantAdmin(ann.handle);
    const { page } = await visit("keys", null);
    await button(page, "Phone code").click();
    await page.getByLabel("Phone").fill(phone);
    await button(page, "Send code").click();
    await becomes(() => Promise.resolve([undefined, usedCode].includes(front.codeSentTo(phone))), false);
    await page.getByLabel("Code").fill(front.codeSentTo(phone)!);
    await button(page, "Sign in").click();
    await row(page, "backend").waitFor();

    await admin.must("mutation ($id: ID!) { endLogins(userId: $id) { id } }", { id: ann.id });
    await button(page, "Refresh").click();
    await shows(page, "Your login has ended.");
    assert.equal(await page.evaluate("sessionStorage.length"), 0);

    await signIn(page, phone, testPassword);
    await row(page, "backend").waitFor();
    await admin.must("mutation ($id: ID!) { setAdmin(userId: $id, isAdmin: false) { id } }", { id: ann.id });
    await button(page, "Refresh").click();
    await shows(page, "You are no longer an admin.");
  },

  async "signs in with a pasted token or a provider's JWT, and ends neither"({ admin, kith, key, outside, visit }) {
    const { page, wire } = await visit("", null);
    await signInWithToken(page, "“quoted”");
    await alerts(page, "That is not a token.");
    await signInWithToken(page, key);
    await alerts(page, "belongs to no user");

    const [line, jwt] = [await kith.printToken(admin.handle), outside.jwtFor("provided")];
    await signInWithToken(page, jwt);
    await alerts(page, "kith admin grant provided");
    await kith.grantAdmin("provided");
    for (const [pasted, token] of [[` ${jwt} `, jwt], [line, line.split("\t")[1]]] as const) {
      await signInWithToken(page, pasted);
      await heading(page, "Overview").waitFor();
      await button(page, "Sign out").click();
      await button(page, "Sign in").waitFor();
      assert.deepEqual(await must(kith, { Authorization: `Bearer ${token}` }, "{ viewer { isAdmin } }"), { viewer: { isAdmin: true } });
    }
    assert.ok(!wire.operations.includes("LogOut"));
  },
};
