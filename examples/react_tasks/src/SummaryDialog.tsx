import type { Summary } from "handrail";
import { useLayoutEffect, useRef } from "react";

export function SummaryDialog({ summary }: { summary: Summary }) {
  const dialog = useRef<HTMLDialogElement>(null);
  // The focus goes to the first button, which declines.
  useLayoutEffect(() => dialog.current?.showModal());
  const { state } = summary;

  function confirm() {
    const ticked = dialog.current?.querySelectorAll<HTMLInputElement>("input:checked") ?? [];
    summary.confirm([...ticked].map((box) => box.value));
  }

  return (
    <dialog ref={dialog} aria-labelledby="question" onClose={summary.decline}>
      <h2 id="question">{summary.title}</h2>
      {summary.changed && <p role="alert">This has changed. Please read it again.</p>}
      <dl>
        {summary.lines.map(({ label, value, was }, place) => (
          <div key={place}>
            <dt>{label}</dt>
            <dd>{was && <del>{was}</del>}{value}</dd>
          </div>
        ))}
      </dl>
      <p>{summary.note}</p>
      {summary.consents.map(({ id, label, required }) => (
        <label key={summary.id + id}>
          <input type="checkbox" value={id} /> {label} {required && "(required)"}
        </label>
      ))}
      <p role="status">{summary.notice?.text}</p>
      <div className="buttons">
        <button onClick={summary.decline}>{state === "running" ? "Close" : summary.declineLabel}</button>
        <button onClick={confirm} disabled={state !== "open"}>{summary.confirmLabel}</button>
      </div>
    </dialog>
  );
}
