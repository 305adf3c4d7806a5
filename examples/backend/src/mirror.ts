import type { Db } from "./database";
import type { Kith } from "./kith";

// Both functions send what Kith still lacks, and report whether they found any. A crash between Kith's answer
// and the update of the row makes them send it again, which the external id makes harmless.

interface Runner {
  id: string;
  name: string;
  club: string | null;
  version: number;
}

export async function mirrorRunners(db: Db, kith: Kith): Promise<boolean> {
  const runners = db.prepare("SELECT id, name, club, version FROM runners WHERE mirrored_version < version LIMIT 100").all() as Runner[];
  if (runners.length === 0) return false;

  const { data, errors } = await kith.send<{ upsertUsers: ({ id: string } | null)[] | null }>(
    "mutation ($users: [UpsertUserInput!]!) { upsertUsers(users: $users) { id } }",
    { users: runners.map(({ id, name, club }) => ({ externalId: id, displayName: name, data: { club } })) },
  );
  if (!data.upsertUsers) throw new Error(errors[0]?.message);

  const mark = db.prepare("UPDATE runners SET mirrored_version = ?, kith_id = COALESCE(?, kith_id), refusal = ? WHERE id = ?");
  for (const [index, runner] of runners.entries()) {
    const refusal = errors.find((error) => error.path?.[1] === index);
    mark.run(runner.version, data.upsertUsers[index]?.id ?? null, refusal?.message ?? null, runner.id);
  }
  return true;
}

interface Workout {
  id: string;
  runnerId: string;
  sport: string;
  km: number;
  minutes: number;
}

export async function postWorkouts(db: Db, kith: Kith): Promise<boolean> {
  const workouts = db
    .prepare(
      `SELECT workouts.id, runner_id AS runnerId, sport, km, minutes FROM workouts JOIN runners ON runners.id = runner_id
       WHERE workouts.kith_id IS NULL AND workouts.refusal IS NULL AND runners.kith_id IS NOT NULL ORDER BY workouts.rowid LIMIT 100`,
    )
    .all() as Workout[];

  for (const { id, runnerId, sport, km, minutes } of workouts) {
    const { data, errors } = await kith.send<{ createPost: { id: string } | null }>(
      "mutation ($input: CreatePostInput!) { createPost(input: $input) { id } }",
      { input: { externalId: id, kind: "workout", audience: "FOLLOWERS", data: { sport, km, minutes } } },
      runnerId,
    );
    if (!data.createPost) {
      // Kith refuses the workout of a suspended runner, and every workout if the key is revoked or may not act.
      // Only the first is for good, so this checks the key before it gives a workout up.
      await requireKey(kith, runnerId);
      console.error(`Kith refused the workout ${JSON.stringify(id)}: ${errors[0]?.message}`);
    }
    db.prepare("UPDATE workouts SET kith_id = ?, refusal = ? WHERE id = ?").run(data.createPost?.id ?? null, errors[0]?.message ?? null, id);
  }
  return workouts.length > 0;
}

async function requireKey(kith: Kith, runnerId: string): Promise<void> {
  const alone = await kith.send("{ viewer { id } }", {});
  const acting = await kith.send("{ viewer { id } }", {}, runnerId);
  const error = alone.errors[0] ?? acting.errors.find((error) => error.extensions.code === "FORBIDDEN");
  if (error) throw new Error(error.message);
}
