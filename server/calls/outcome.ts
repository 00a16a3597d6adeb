import type { Transaction } from '../audit/transaction';
import { type JsonObject, sha256 } from '../json';
import { redact } from '../redact';
import type { Gate } from './gate';
import { asToolError, toolRequestOf } from './planning';
import type { CallRecord, Patch } from './record';

export function succeeded(record: CallRecord, result: JsonObject): Patch {
  if (record.actionClass !== 'vcs.read') return { status: 'succeeded', result };
  const text = JSON.stringify(result);
  return { status: 'succeeded', returned: { bytes: Buffer.byteLength(text), hash: sha256(text) } };
}

/** A call that was cut short is never run again; what is really there decides its status. */
export async function inspected(gate: Gate, record: CallRecord, cause: string): Promise<Patch> {
  const interrupted = (found: string): Patch => ({
    status: 'interrupted',
    error: { code: 'interrupted', message: `${cause} ${found}` },
  });
  if (record.actionClass === 'vcs.read') return interrupted('A read changes nothing: ask again.');
  try {
    const { found, result } = await gate.toolbox.inspect(...(await toolRequestOf(gate, record)), record.facts ?? {});
    return result ? succeeded(record, result) : interrupted(`${found} Check the repository before you ask again.`);
  } catch (error) {
    const { message } = asToolError(gate, record.id, error);
    return interrupted(`What it left could not be checked: ${message}`);
  }
}

/** Gathers what git says during a run, keeping the end of it, where the outcome is. */
export class OutputTail {
  private text = '';

  constructor(private readonly maxLength: number) {}

  add = (text: string): void => {
    this.text += text;
    // Cut at a line, so that a credential is never left without the prefix that gives it away.
    if (this.text.length > 2 * this.maxLength)
      this.text = this.text.slice(-this.maxLength).replace(/^.*\n?/, '[truncated]\n');
  };

  attachTo(transaction: Transaction): Patch {
    return this.text ? { outputHash: transaction.attach(redact(this.text).replaceAll('\0', '')) } : {};
  }
}
