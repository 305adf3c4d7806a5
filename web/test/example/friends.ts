import { type Account, testPassword } from "../kith";
import { becomes, button, confirm, entry, goes, link, publish, shows, tab } from "./screen";
import type { Scenarios } from "./stage";

const postsOf = async (reader: Account, author: Account) => {
  const { user } = await reader.must<{ user: { posts: { nodes: { text: string }[] } } }>("query ($id: ID!) { user(id: $id) { posts { nodes { text } } } }", { id: author.id });
  return user.posts.nodes.map(({ text }) => text);
};

export const friends: Scenarios = {
  async "finds a friend by phone, greets, accepts, remarks, posts to a list and unfriends"({ ann, ben, kith, register, visit }) {
    const [cat, dan] = [await register("cat"), await register("dan")];
    const phone = "+12025550143";
    await ann.must("mutation ($phone: String!) { requestPhoneCode(phone: $phone, purpose: CHANGE_PHONE) { expiresAt } }", { phone });
    await becomes(() => Promise.resolve(kith.codeSentTo(phone)?.length), 6);
    await ann.must("mutation ($phone: String!, $code: String!, $password: String) { changePhone(phone: $phone, code: $code, password: $password) { id } updatePrivacy(input: { findableByPhone: true }) { id } }",
      { phone, code: kith.codeSentTo(phone), password: testPassword });

    const { page: cats } = await visit(cat, "/people");
    const { page: anns } = await visit(ann, "/friend-requests");
    await link(cats, "Find by phone").click();
    await cats.getByLabel("Phone numbers").fill("911\n+1 (202) 555-0143");
    await button(cats, "Find").click();
    await shows(cats, "Found 1 account for 2 numbers.");
    await link(cats, "Add friend").click();
    await cats.getByLabel("Greeting").fill("We met at the wall");
    await button(cats, "Send request").click();
    await shows(anns, "We met at the wall");

    await dan.towards(ann, "requestFriend");
    const row = (of: Account) => anns.locator(".person", { hasText: of.handle });
    await button(row(dan), "Decline").click();
    await goes(row(dan));
    await button(row(cat), "Accept").click();
    await shows(anns, "Nobody is here.");

    await tab(anns, "Profile").click();
    await anns.getByRole("tab", { name: "Friends" }).click();
    await row(cat).getByRole("link").click();
    await (await entry(anns.locator(".profile"), "Set a remark")).click();
    await anns.getByLabel("Your name for them").fill("Belay partner");
    await button(anns, "Save").click();
    await shows(anns, "Belay partner");

    await tab(anns, "Home").click();
    await anns.getByLabel("Audience").selectOption("Chosen friends");
    await link(anns, "Manage lists").click();
    await anns.getByLabel("Name of a new list").fill("Climbers");
    await button(anns, "Create").click();
    await anns.getByLabel("Search friends").fill("belay");
    await goes(row(ben));
    await button(anns, "Add").click();
    await button(row(cat), "Remove").waitFor();
    await tab(anns, "Home").click();
    await anns.getByRole("checkbox", { name: "Climbers" }).check();
    await publish(anns, "Thursday?");
    await becomes(() => Promise.all([postsOf(cat, ann), postsOf(ben, ann)]), [["Thursday?"], []]);

    await cats.goto(new URL(`/u/${ann.handle}`, cats.url()).href);
    await shows(cats, "Thursday?");
    await confirm(await entry(cats.locator(".profile"), "Unfriend"));
    await link(cats, "Add friend").waitFor();
    await shows(cats, "No posts to show.");
  },
};
