// The runtime's own types, for `tsc --checkJs`. An app gets app-types.d.ts and react-types.d.ts.

type Result = import("./app-types.js").Result;

interface Tool {
  name: string;
  title?: string;
  description: string;
  inputSchema: { properties: Record<string, any>; required?: string[] };
  /** Of a success's `data`. */
  dataSchema?: Record<string, any>;
  annotations: Record<string, boolean>;
  url: string;
  prepares?: boolean;
  waits?: boolean;
  declarative?: boolean;
}

interface Manifest {
  csrf: string;
  scope: string;
  tools: Tool[];
}

interface Confirmation {
  id: string;
  html: string;
  summary: Wording;
  wait: number;
  expiresIn: number;
}

interface Wording {
  title: string;
  lines: import("./app-types.js").Line[];
  note: string;
  confirm: string;
  decline: string;
  consents: import("./app-types.js").Consent[];
  intent: string;
}

interface Ceremonies {
  get?: PublicKeyCredentialRequestOptionsJSON;
  create?: PublicKeyCredentialCreationOptionsJSON;
}

interface Reply {
  result: Result;
  activity?: string;
  regions?: Record<string, string>;
  params?: Record<string, unknown>;
  manifest?: Manifest;
  confirmation?: Confirmation;
  running?: { id: string; url: string; wait: number };
  passkey?: Ceremonies;
  stillOpen?: boolean;
  closes?: boolean;
  outdated?: boolean;
  landing?: string;
  home?: string;
  form?: string;
  errors?: Record<string, string>;
  notice?: string;
}

interface Entry {
  key: string;
  page: string;
}

interface Fetched {
  page: Document;
  redirected: boolean;
  policy: string;
}

interface Typed {
  form: string;
  name: string;
  value: string | boolean | string[];
}

interface Sending {
  body?: string | URLSearchParams;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  limit?: number;
}

/** The way to the server, for as long as one person is signed in. */
interface Line {
  base?: string;
  headers(): HeadersInit | undefined | Promise<HeadersInit | undefined>;
  lastHeaders?: HeadersInit;
}

interface Caller {
  resolve(result: Result): void;
  /** The summary or effect that the call is about. */
  summary?: Followed | null;
  heard?: Result;
}

interface Manner {
  name: string;
  input?: unknown;
  caller?: Caller;
  writes: boolean;
  byTool: boolean;
  hasTurn?: boolean;
  sent?: () => void;
}

interface Flight extends Manner {
  ticket: number;
  from: string; // the page that it was sent from
  raced: boolean;
}

/** A confirmation, as far as it is kept across a reload. */
interface Confirmed {
  id: string;
  name: string; // its action's
  url: string; // where its decision is sent
  wait: number;
  /** The reply that said that its effect is under way. */
  running?: Reply;
}

interface Followed extends Confirmed {
  waiting: Set<(result: Result) => void>;
  awaited?: string;
  outcome?: Result;
}

interface Shown extends Followed {
  dialog: Dialog;
  expiresAt: number;
  passkey?: Ceremonies;
  asking?: boolean;
  busy?: boolean;
  /** How many of its confirmations may have been carried out without our hearing of it. */
  unanswered: number;
  sending?: boolean;
  ended?: boolean;
}

type Decision = "confirm" | "decline";

/** A summary on screen, drawn by the runtime or by the app. */
interface Dialog {
  url: string;
  fields(): URLSearchParams;
  /** Gets the event `close`. */
  closing: EventTarget;
  isThere(): boolean;
  isDrawn(): Promise<boolean>;
  say(notice: string): void;
  update(state: Pick<Shown, "busy" | "unanswered" | "running">): void;
  keepOpen(): void;
  remove(): void;
}

/** Each promise of a boolean says whether the reply's outcome is now on screen. */
interface Front {
  place(): string;
  catalogIsCurrent(): Promise<unknown>;
  /** Show the reply to a tool or a form. */
  display(reply: Reply, flight: Flight): Promise<boolean>;
  /** A change got no reply. */
  lost(flight: Flight, wasCancelled: boolean): void;
  /** Show the reply to a decision. */
  settle(reply: Reply, ticket: number, name: string): Promise<boolean>;
  draw(confirmation: Confirmation, result: Result, decide: (decision: Decision) => void): Dialog;
  announce(notice?: string): void;
  fill(action: string, input: unknown): boolean;
  land(reply: Reply): void;
}

interface Catalog {
  route(): string;
  load(route?: string): Promise<Result>;
  /** Settles once the latest route's answer is in. */
  isCurrent(): Promise<void>;
}

declare namespace App {
  type Change = import("./app-types.js").Change;
  type Connection = import("./app-types.js").Connection;
  type Notice = import("./app-types.js").Notice;
  type Options = import("./app-types.js").Options;
  type Summary = import("./app-types.js").Summary;
  type UpToDate = import("./app-types.js").UpToDate;
}

type Execute = (name: string, input: unknown, signal?: AbortSignal) => Promise<Result>;

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): unknown;
  waitForToolsUntil?(ready: Promise<void>): void;
  getTools?(): Promise<{ name: string }[]>;
  executeTool?(tool: object, input: unknown): Promise<unknown>;
}

interface Document {
  modelContext?: ModelContext;
}

interface Navigator {
  modelContext?: ModelContext;
}

interface SubmitEvent {
  agentInvoked?: boolean;
  respondWith?(result: Promise<unknown>): void;
}

/** The parts of Turbo that the runtime uses. */
interface Turbo {
  session: { history: { push(url: URL): void }; view: { lastRenderedLocation: URL } };
  cache: { clear(): void };
}

interface Window {
  Turbo?: Turbo;
  handrail: { update(manifest?: Manifest): Promise<void>; tools(): Tool[]; call: Execute };
}
