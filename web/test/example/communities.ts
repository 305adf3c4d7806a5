import { becomes, button, comment, confirm, entry, goes, link, portrait, post, publish, send, shows, tab } from "./screen";
import type { Scenarios } from "./stage";

export const communities: Scenarios = {
  async "founds a community, approves, posts, moderates and bans"({ ann, ben, register, visit }) {
    const cat = await register("cat");
    const { page: anns } = await visit(ann, "/communities");
    const choose = (name: string) => anns.getByRole("tab", { name, exact: true }).click();
    await link(anns, "New").click();
    await anns.getByLabel("Name").fill("Climbers");
    await anns.getByLabel("Picture").setInputFiles(await portrait(anns));
    await button(anns, "Create").click();
    await shows(anns, "Closed · 1 member");
    await publish(anns, "Thursday at seven");
    const path = new URL(anns.url()).pathname;

    const { page: bens } = await visit(ben, path);
    await shows(bens, "Only members see");
    await choose("Requests");
    await button(bens, "Ask to join").click();
    await button(anns, "Approve").click();
    await post(bens, "Thursday at seven").waitFor();

    await choose("Posts");
    await post(anns, "Thursday at seven").waitFor();
    await publish(bens, "Cheap watches");
    await button(anns, "New posts").click();
    await confirm(await entry(post(anns, "Cheap watches"), "Delete"));
    await goes(post(bens, "Cheap watches"));

    await link(anns, "Invite").click();
    await anns.getByLabel("Search everyone").fill(cat.handle);
    await button(anns.locator(".person", { hasText: cat.handle }), "Invite").click();
    await shows(anns, "Invited");
    const { page: cats } = await visit(cat, "/notifications");
    await cats.getByRole("link", { name: /invited you/ }).click();
    await button(cats, "Accept invitation").click();
    await post(cats, "Thursday at seven").waitFor();
    await tab(cats, "Home").click();
    await cats.getByRole("tab", { name: "Everything" }).click();
    await link(post(cats, "Thursday at seven"), "Climbers").waitFor();
    await post(cats, "Thursday at seven").getByRole("link", { name: /^Comments/ }).click();
    await send(cats, "Write a comment", "Count me in");
    await comment(cats, "Count me in").waitFor();

    await anns.goBack();
    await choose("Members");
    await confirm(await entry(anns.locator(".person", { hasText: cat.handle }), "Ban"));
    await shows(cats, "This post is not available.");
    await choose("Banned");
    await button(anns, "Unban").waitFor();
  },

  async "sends a post to a community once through a cut connection, and forgets a secret one on leaving"({ ann, ben, visit }) {
    const id = await ann.make("createCommunity", "CreateCommunityInput", { name: "Surprise", access: "SECRET" });
    await ann.must("mutation ($id: ID!, $user: ID!) { inviteToCommunity(id: $id, userId: $user) { id } }", { id, user: ben.id });
    const { page, wire } = await visit(ben, "/communities");
    await page.getByRole("link", { name: /Surprise/ }).click();
    await button(page, "Accept invitation").click();
    await page.getByLabel("New post", { exact: true }).fill("Saturday at six");
    wire.cut();
    await button(page, "Post").click();
    await shows(page, "Not confirmed.");
    wire.mend();
    await post(page, "Saturday at six").waitFor();
    const stored = () => ann.must("query ($id: ID!) { community(id: $id) { posts { nodes { text } } } }", { id });
    await becomes(stored, { community: { posts: { nodes: [{ text: "Saturday at six" }] } } });

    await confirm(await entry(page.locator(".profile"), "Leave"));
    await shows(page, "Start a community");
    await goes(page.getByRole("link", { name: /Surprise/ }));
  },
};
