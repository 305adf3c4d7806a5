import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { Time } from "../ui/Time";

const NoticePage = graphql(`
  query NoticePage($from: String) {
    viewer { id notices(after: $from) { edges { cursor node { id action reason createdAt } } pageInfo { ...More } } }
  }
`);

const headlines: Record<string, string> = {
  "post.removed": "Your post was removed",
  "comment.removed": "Your comment was removed",
  "message.removed": "Your message was removed",
  "community.removed": "Your community was removed",
  "profile.cleared": "Your profile was cleared",
  "user.suspended": "Your account was suspended",
  "user.restored": "Your account was restored",
  "logins.ended": "You were signed out on every device",
  "admin.granted": "You were made an admin",
  "admin.revoked": "You are no longer an admin",
  "wallet.adjusted": "Your balance was adjusted",
};

/** Kith may add actions, so one that the app does not know gets a general headline. */
const headlineOf = (action: string) => headlines[action] ?? "Something was done to your account";

export function Notices() {
  const notices = useList(NoticePage, {}, (data) => data.viewer?.notices);
  return (
    <>
      <Heading>Notices</Heading>
      <section className="card list">
        <Endless list={notices} empty="No notices. If a moderator acts on your account or content, you can read why here.">
          {({ action, reason, createdAt }) => (
            <div className="row">
              <div><b>{headlineOf(action)}</b>{reason && <p dir="auto">{reason}</p>}<small><Time at={createdAt} /></small></div>
            </div>
          )}
        </Endless>
      </section>
    </>
  );
}
