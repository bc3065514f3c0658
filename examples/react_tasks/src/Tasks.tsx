import { useHandrail } from "handrail/react";
import { useCallback, useEffect, useState } from "react";
import { API, api, bearer, type Task } from "./api";
import { useRouter } from "./router";
import { SummaryDialog } from "./SummaryDialog";

export function Tasks({ token, signOut }: { token: string; signOut(): void }) {
  const { route, navigate } = useRouter();
  const [tasks, setTasks] = useState<Task[]>([]);
  const load = useCallback(() => api<Task[]>(token, "GET", "/tasks").then(setTasks), [token]);
  useEffect(() => void load().catch(console.warn), [load]);

  const { connection, summary } = useHandrail({
    base: `${API}/_handrail`,
    person: token,
    headers: () => bearer(token),
    route,
    navigate,
    onChange: () => load().then(() => true),
    onUnauthorized: signOut,
    drawsSummary: true,
  });

  const add = (form: FormData) => api(token, "POST", "/tasks", { title: form.get("title") }).then(load);
  const finish = ({ id }: Task) => api(token, "POST", `/tasks/${id}/finish`).then(load);
  const link = (path: string, text: string) => (
    <a href={path} aria-current={route === path ? "page" : undefined}
      onClick={(event) => { event.preventDefault(); navigate(path); }}>{text}</a>
  );
  const showsFinished = route === "/finished";
  const listed = tasks.filter(({ done }) => done === showsFinished);

  return (
    <main>
      <nav>
        {link("/", "To do")}
        {link("/finished", "Finished")}
        <button onClick={signOut}>Sign out</button>
      </nav>
      <h1>{showsFinished ? "Finished" : "To do"}</h1>
      {listed.length === 0 && <p>Nothing is here.</p>}
      <ul>
        {listed.map((task) => (
          <li key={task.id}>
            {task.title}
            {!task.done && <button onClick={() => finish(task)}>Finish</button>}
          </li>
        ))}
      </ul>
      {showsFinished ? (
        <button disabled={!listed.length} onClick={() => connection?.submit("clear_finished")}>Delete all</button>
      ) : (
        <form action={add}>
          <input name="title" aria-label="New task" maxLength={80} required />
          <button>Add</button>
        </form>
      )}
      {summary && <SummaryDialog key={summary.id} summary={summary} />}
    </main>
  );
}
