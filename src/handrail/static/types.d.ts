// Types for `tsc --checkJs`. Browsers never load this file.

interface Result {
  ok: boolean;
  code: string;
  reason?: string;
  message?: string;
  nextAction?: string;
  retryable?: boolean;
  data?: any;
  uiUpdated: boolean;
}

interface Tool {
  name: string;
  description: string;
  inputSchema: { properties: Record<string, any>; required?: string[] };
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
  wait: number;
  expiresIn: number;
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
  passkey?: Ceremonies;
  stillOpen?: boolean;
  closes?: boolean;
  outdated?: boolean;
  landing?: string;
  home?: string;
  form?: string;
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

interface Manner {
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

interface Shown {
  id: string;
  dialog: HTMLDialogElement;
  wait: number;
  expiresAt: number;
  form: HTMLFormElement;
  passkey?: Ceremonies;
  asking?: boolean;
  busy?: boolean;
  waiting: Set<(result: Result) => void>;
  awaited?: string;
  /** How many of its confirmations may have been carried out without our hearing of it. */
  unanswered: number;
  sending?: boolean;
  ended?: boolean;
}

type Execute = (name: string, input: unknown, signal?: AbortSignal) => Promise<Result>;

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): unknown;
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

interface Window {
  handrail: { update(manifest?: Manifest): Promise<void>; tools(): Tool[]; call: Execute };
}
