import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Call, CallError } from '../../calls/call';
import { isFinal } from '../../calls/status';
import type { JsonObject } from '../../json';

/** Many clients show the model only the text. */
export const structured = (value: JsonObject): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});

export const failure = (error: CallError): CallToolResult => ({ ...structured({ error }), isError: true });

export const stateOf = ({ status, url }: Call): string =>
  status === 'pending' ? `Waiting for a person to decide at ${url}` : 'Approved, and not finished yet';

export function answerFor(call: Call): CallToolResult {
  const { id, url, status, error, result } = call;
  if (!isFinal(status)) {
    const message = `${stateOf(call)}. Call wait_for_call with this id; do not ask for the same thing again.`;
    return structured({ status: 'pending', id, url, message });
  }
  if (error) return failure(error);
  if (result) return structured(result);
  return failure({ code: 'result-gone', message: `What a read returned is not kept. Call ${call.tool} again.` });
}

export function markedAsRepeat(answer: CallToolResult): CallToolResult {
  const text =
    'This answers your earlier, identical request, which timed out. Nothing ran again; call once more if it should.';
  return { ...answer, content: [...answer.content, { type: 'text', text }] };
}
