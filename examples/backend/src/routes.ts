import { Hono } from "hono";
import { z } from "zod";

import type { Db } from "./database";
import type { Kith } from "./kith";

const runner = z.object({ name: z.string().min(1).max(50), club: z.string().max(100).nullable().default(null) });
const workout = z.object({ sport: z.enum(["RUN", "RIDE"]), km: z.number().positive(), minutes: z.int32().positive() });

/**
 * The app's own API. Saving works while Kith is down, because it only writes to the app's database. A real app
 * would first check that the caller is the runner.
 */
export function routes(db: Db, kith: Kith): Hono {
  const findRunner = (id: string) => db.prepare("SELECT kith_id AS kithId FROM runners WHERE id = ?").get([id]) as { kithId: string | null } | undefined;
  const app = new Hono();

  app.put("/runners/:id", async (c) => {
    const { name, club } = runner.parse(await c.req.json());
    db.prepare(
      `INSERT INTO runners (id, name, club) VALUES (?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET name = excluded.name, club = excluded.club, version = version + 1`,
    ).run(c.req.param("id"), name, club);
    return c.body(null, 204);
  });

  app.put("/runners/:id/workouts/:workoutId", async (c) => {
    const { sport, km, minutes } = workout.parse(await c.req.json());
    if (!findRunner(c.req.param("id"))) return c.json({ error: "There is no such runner." }, 404);
    db.prepare("INSERT OR IGNORE INTO workouts (id, runner_id, sport, km, minutes) VALUES (?, ?, ?, ?, ?)")
      .run(c.req.param("workoutId"), c.req.param("id"), sport, km, minutes);
    const isTheirs = db.prepare("SELECT 1 FROM workouts WHERE id = ? AND runner_id = ?").get(c.req.param("workoutId"), c.req.param("id"));
    return isTheirs ? c.body(null, 204) : c.json({ error: "Another runner has a workout with that id." }, 409);
  });

  // With this token, the runner's phone reads its feed from Kith, and follows and likes there.
  app.post("/runners/:id/kith-token", async (c) => {
    const kithId = findRunner(c.req.param("id"))?.kithId;
    if (!kithId) return c.json({ error: "That runner is not in Kith yet." }, 404);
    const { data, errors } = await kith.send<{ createLogin: { token: string } | null }>(
      "mutation ($id: ID!) { createLogin(userId: $id) { token } }",
      { id: kithId },
    );
    return data.createLogin ? c.json({ token: data.createLogin.token, userId: kithId }) : c.json({ error: errors[0]?.message }, 403);
  });

  app.get("/activity", (c) =>
    c.json(db.prepare("SELECT event_id AS id, type, runner_id AS runnerId, subject_id AS subjectId FROM activity ORDER BY rowid DESC LIMIT 1000").all()),
  );

  app.onError((error, c) => {
    if (error instanceof z.ZodError) return c.json({ error: z.prettifyError(error) }, 400);
    if (error instanceof SyntaxError) return c.json({ error: "The body must be JSON." }, 400);
    console.error(error);
    return c.json({ error: "That did not work. Try again shortly." }, 503);
  });
  return app;
}
