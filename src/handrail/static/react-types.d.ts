import type { Change, Connection, Options, Summary, UpToDate } from "./app-types.js";

export interface HookOptions extends Omit<Options, "onSummary"> {
  /** Who is signed in, such as their ID. Another value connects afresh, and null or undefined disconnects. */
  person: string | number | null | undefined;
  onChange?(change: Change): UpToDate;
  /** Whether data is still on its way, or a placeholder is on screen. `uiUpdated` waits until it is not. */
  isLoading?(): boolean;
  /** The app renders `summary` itself, and the runtime opens no dialog. */
  drawsSummary?: boolean;
}

/** Keeps a connection for as long as the component is mounted. Use it once, above the routes. */
export function useHandrail(options: HookOptions): { connection: Connection | null; summary: Summary | null };
