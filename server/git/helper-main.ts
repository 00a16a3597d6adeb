// The process that starts git for the server. A spawn costs more the larger its parent is, and blocks that parent.
import { type Execution, execute } from './helper/execute';
import { endLookUps, lookUp } from './helper/look-ups';
import type { CommandKind, Reply, Request } from './helper/protocol';

const [notesDir = ''] = process.argv.slice(2);
const running = new Map<number, Execution & { kind: CommandKind }>();

const send = (reply: Reply) => new Promise<void>((sent) => process.send?.(reply, undefined, undefined, () => sent()));

process.on('message', async (request: Request) => {
  // Sent while this process was still loading, by a server that has died since.
  if (!process.connected) return;
  const { id } = request;
  if (request.type === 'stop') return running.get(id)?.stop();
  if (request.type === 'look-up') {
    return send({ type: 'done', id, outcome: await lookUp(request.session, request.command, request.names) });
  }
  const execution = execute(request.command, { notesDir, forward: (type, chunk) => send({ type, id, chunk }) });
  running.set(id, { ...execution, kind: request.command.kind });
  const outcome = await execution.outcome;
  running.delete(id);
  return send({ type: 'done', id, outcome });
});

// The server is gone. A local write that is cut short tears the working tree, so those finish first.
process.on('disconnect', async () => {
  endLookUps();
  for (const execution of running.values()) if (execution.kind !== 'write') execution.stop();
  await Promise.all(Array.from(running.values(), (execution) => execution.outcome));
  process.exit(0);
});

process.stderr.on('error', () => {});

// A service manager signals every process of the service, while the server still needs this one to drain.
process.on('SIGTERM', () => {});
