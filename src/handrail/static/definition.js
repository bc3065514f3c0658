// A manifest's tool as the browser is told of it.

// Every tool answers in this shape, so a manifest carries only what differs. `core/output_schemas.py` is its twin.
const TEXT = { type: "string" };
const FLAG = { type: "boolean" };
const ANY_RESULT = {
  type: "object",
  properties: {
    ok: FLAG, code: TEXT, reason: TEXT, message: TEXT, nextAction: TEXT, retryable: FLAG,
    data: {}, uiUpdated: FLAG,
  },
  required: ["ok", "code"],
};

/** As JSON, to be compared whole: a tool whose schema changed is another tool. @param {Tool} tool */
export function definitionOf({ name, title, description, inputSchema, dataSchema, annotations }) {
  const { $defs, ...fields } = dataSchema ?? {};
  const data = { type: "object", ...fields };
  // A refusal has data of its own.
  const onSuccess = dataSchema && { if: { properties: { ok: { const: true } } }, then: { properties: { data } }, $defs };
  const outputSchema = { ...ANY_RESULT, ...onSuccess };
  return JSON.stringify({ name, title, description, inputSchema, outputSchema, annotations });
}
