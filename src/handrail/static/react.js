// The runtime as a React hook.
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { connect } from "./app.js";
import { TIME_LIMIT } from "./wire.js";

const LOOK_AGAIN = 20; // milliseconds

/** @type {typeof import("./react-types.js").useHandrail} */
export function useHandrail(options) {
  const { base, person, route, drawsSummary } = options;
  const [connection, setConnection] = useState(/** @type {App.Connection | null} */ (null));
  const [summary, setSummary] = useState(/** @type {App.Summary | null} */ (null));
  const rendered = useRendered();
  // The connection outlives a render, and calls the functions of the latest one.
  const latest = useRef(options);
  useLayoutEffect(() => void (latest.current = options));
  const live = useRef(/** @type {{connection: App.Connection, route?: string} | null} */ (null));
  const [navigates, showsNotices] = [Boolean(options.navigate), Boolean(options.onNotice)];

  useEffect(() => {
    if (person === null || person === undefined) return;
    /** What the app says is up to date is on screen only once React has rendered it. @param {unknown} answer */
    async function onceRendered(answer) {
      const said = await answer;
      await rendered();
      return said === true;
    }
    /** React renders a placeholder as readily as the data, and only the app can tell which. @param {unknown} answer */
    async function onceLoaded(answer) {
      if (!(await onceRendered(answer))) return false;
      const isLoading = () => latest.current.isLoading?.();
      const giveUpAt = Date.now() + TIME_LIMIT;
      while (isLoading()) {
        if (Date.now() > giveUpAt) return false;
        await new Promise((done) => setTimeout(done, LOOK_AGAIN));
        // Not sooner: each render puts off Suspense's own.
        if (!isLoading()) await rendered();
      }
      return true;
    }
    /** @param {App.Summary | null} next */
    function draw(next) {
      // A summary may be on its way here as the person signs out.
      if (live.current?.connection === connected) setSummary(next);
      return onceRendered(true);
    }
    const connected = connect({
      base,
      route: latest.current.route,
      headers: () => latest.current.headers?.(),
      navigate: navigates ? (path) => onceRendered(latest.current.navigate?.(path)) : undefined,
      onRead: (read) => latest.current.onRead && onceLoaded(latest.current.onRead(read)),
      onSummary: drawsSummary ? draw : undefined,
      onNotice: showsNotices ? (notice) => latest.current.onNotice?.(notice) : undefined,
      onUnauthorized: (result) => latest.current.onUnauthorized?.(result),
    });
    connected.subscribe((change) => onceLoaded(latest.current.onChange?.(change)));
    live.current = { connection: connected, route: latest.current.route };
    setConnection(connected);
    return () => {
      live.current = null;
      connected.disconnect();
      setConnection(null);
      setSummary(null);
    };
  }, [base, person, drawsSummary, navigates, showsNotices, rendered]);

  // With the render itself, so that no call finds the new screen with the old route's tools.
  useLayoutEffect(() => {
    if (!live.current || live.current.route === route) return;
    live.current.route = route;
    live.current.connection.setRoute(route);
  }, [route]);

  return { connection, summary };
}

/** Gives a function whose promise settles once React has rendered all that was set before. */
function useRendered() {
  const [waiting, setWaiting] = useState(/** @type {(() => void)[]} */ ([]));
  useEffect(() => {
    if (!waiting.length) return;
    waiting.forEach((done) => done());
    setWaiting((all) => all.filter((done) => !waiting.includes(done)));
  }, [waiting]);
  // After a timer, since stores such as TanStack Query tell their components in one.
  const [rendered] = useState(() => () =>
    new Promise((done) => setTimeout(() => setWaiting((all) => [...all, () => done(undefined)]))));
  return rendered;
}
