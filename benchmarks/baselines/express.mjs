// The two tools on Express, all in memory: a signed session cookie, a CSRF check, a JSON reply.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import cookieParser from "cookie-parser";
import express from "express";

const [port, eventsFile] = process.argv.slice(2);
const events = new Map(JSON.parse(readFileSync(eventsFile, "utf8")).map((each) => [each.id, each]));
const sessions = new Map();

const app = express().set("etag", false).use(cookieParser(randomUUID()), express.json());

app.get("/healthz", (request, response) => response.send("ok"));

app.get("/session", (request, response) => {
  const id = randomUUID();
  sessions.set(id, { csrf: randomUUID(), saved: new Set(), receipts: new Map() });
  response.cookie("session", id, { signed: true, httpOnly: true }).json(sessions.get(id).csrf);
});

app.use("/tools", (request, response, next) => {
  const session = sessions.get(request.signedCookies.session);
  if (!session) return response.sendStatus(401);
  if (request.get("X-CSRF-Token") !== session.csrf) return response.sendStatus(403);
  const event = events.get(request.body.input?.event_id);
  if (!event) return response.sendStatus(404);
  Object.assign(response.locals, { session, event });
  next();
});

app.post("/tools/get_event_details", (request, response) => {
  const { session, event } = response.locals;
  const data = { ...event, saved: session.saved.has(event.id), registered: false };
  response.json({ result: { ok: true, code: "SUCCESS", data } });
});

app.post("/tools/save_event", (request, response) => {
  const { session, event } = response.locals;
  const key = request.get("Idempotency-Key");
  if (!session.receipts.has(key)) {
    const data = { eventId: event.id, alreadySaved: session.saved.has(event.id) };
    session.saved.add(event.id);
    session.receipts.set(key, { ok: true, code: "SUCCESS", data });
  }
  response.json({ result: session.receipts.get(key) });
});

app.listen(Number(port), "127.0.0.1");
