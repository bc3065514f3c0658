/** What every call gives. */
export interface Result {
  ok: boolean;
  code: string;
  reason?: string;
  message?: string;
  nextAction?: string;
  retryable?: boolean;
  data?: any;
  uiUpdated: boolean;
}

export interface Tool {
  name: string;
  /** The action's label, in the person's language. */
  title?: string;
  description: string;
  inputSchema: { properties: Record<string, any>; required?: string[] };
  annotations: Record<string, boolean>;
}

/** `true` says that the screen now shows it. Only that makes a result's `uiUpdated` true. */
export type UpToDate = boolean | void | Promise<boolean | void>;

/** The action `name` has changed the person's data, or may have: `result` says which. */
export interface Change {
  name: string;
  result: Result;
}

/** A read that succeeded. */
export interface Read {
  name: string;
  input: any;
  result: Result;
}

/** An outcome, in words for the person. */
export interface Notice {
  text: string;
  tone: "done" | "refused" | "waiting";
  undo?: { label: string; run(): void };
}

export interface Line {
  label: string;
  value: string;
  /** What it said before, if it has changed. */
  was?: string;
}

/** A box for the person to tick. Draw it unticked. */
export interface Consent {
  id: string;
  label: string;
  required: boolean;
}

/** What the person is asked to confirm. All of its strings are plain text. */
export interface Summary {
  id: string;
  title: string;
  lines: Line[];
  note: string;
  consents: Consent[];
  confirmLabel: string;
  declineLabel: string;
  /** It differs from what the person saw before, and nothing was done. */
  changed: boolean;
  /** "busy": disable Confirm. "running": it is confirmed and under way, and `decline` only closes it. */
  state: "open" | "busy" | "running";
  /** To be shown with the summary, such as why it could not be confirmed. */
  notice?: Notice;
  /** Call this only from the person's own press of a button, with the IDs of the boxes that they ticked. */
  confirm(consents?: string[] | object): void;
  decline(): void;
}

export interface Options {
  /** Where Handrail is served. The default is "/_handrail". */
  base?: string;
  /** Called before each request. */
  headers?(): HeadersInit | undefined | Promise<HeadersInit | undefined>;
  /** What the site's `@site.manifest` is given. The default is `location.pathname`. */
  route?: string;
  /** Go to a tool's home, or to where `call.go` leads. */
  navigate?(path: string): unknown;
  onRead?(read: Read): UpToDate;
  /** Draw the summary, or with null remove it. Without this, the runtime opens its own dialog. */
  onSummary?(summary: Summary | null): UpToDate;
  /** Show a notice. Without this, the runtime does. */
  onNotice?(notice: Notice): void;
  /** SIGN_IN_REQUIRED: the server refuses the headers. SESSION_EXPIRED: they are now another person's, so keep the token. */
  onUnauthorized?(result: Result): void;
}

export interface Connection {
  /** Fetch a route's catalog, by default the current one's. Gives a success, or why there are no tools. */
  setRoute(route?: string): Promise<Result>;
  tools(): Tool[];
  /** Hear of each change. Gives the function that unsubscribes. */
  subscribe(listener: (change: Change) => UpToDate): () => void;
  /** Call a tool as an agent would, without WebMCP. */
  call(name: string, input?: unknown, signal?: AbortSignal): Promise<Result>;
  /** Send a tool's action as the person's own form. */
  submit(name: string, fields?: FormData | Record<string, string | number | boolean>): Promise<Result>;
  /** For signing out. Nothing of the person's is left, and replies that come later are ignored. */
  disconnect(): void;
}

/** Offer the signed-in person's tools. A page has one connection, so this ends any earlier one. */
export function connect(options?: Options): Connection;
