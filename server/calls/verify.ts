import { existsSync } from 'node:fs';
import { checkAttachments, firstChangedAttachment } from '../audit/attachment-check';
import { ChainCheck } from '../audit/chain-check';
import { checkpointFolder } from '../audit/checkpoint-files';
import { believed, RESTORED, standingStatements } from '../audit/checkpoints';
import { Fault } from '../audit/fault';
import type { AuditLog } from '../audit/log';
import { purgedBefore } from '../audit/purge';
import { lastSeq } from '../audit/rows';
import { findPublicKey, type KeyLocation, lacksSigningKey, signingKeyFile } from '../audit/signing-key';
import { restoreNote, type Verdict, verdictOf } from '../audit/verdict';
import type { Anchors } from '../audit/verify-file';
import { count } from '../count';
import { checkedEvents } from './verify-rows';

/** Checks the chain, the checkpoints, the calls and the attachments. It writes nothing, and others may go on writing. */
export function verifyDatabase(log: AuditLog, location: KeyLocation, anchors: Anchors = {}): Promise<Verdict> {
  return verdictOf(async (notes) => {
    const key = anchors.key ?? (await findPublicKey(location));
    const isSignedElsewhere = lacksSigningKey(location);
    if (isSignedElsewhere && !anchors.key)
      notes.push('This host has no signing key, so the key came from the database. Name it with --key to be sure.');
    if (!key && existsSync(checkpointFolder(location.data)))
      throw new Fault(
        `The signing key ${signingKeyFile(location)} is missing. Put it back, or name its public half with --key.`,
      );
    const statements = [
      ...(key ? await standingStatements(log.queries, location.data, key) : []),
      ...(anchors.checkpoints ?? []).map((checkpoint) => believed(checkpoint, key)),
    ];
    // Read after the checkpoints, so that none of them is ahead of it.
    const size = await lastSeq(log.database);
    const chain = new ChainCheck(statements);
    const changed = await firstChangedAttachment(log.queries);
    let calls = 0;
    for await (const page of checkedEvents(log.database, chain, size)) {
      const events = page.map(({ event }) => event);
      calls += page.filter(({ event, call }) => call?.seq === event.seq).length;
      notes.push(...events.filter(({ type }) => type === RESTORED).map(restoreNote));
      await checkAttachments(log.queries, events, changed);
    }
    if (changed) throw new Fault(`The attachment ${changed} does not match its hash.`);
    if (key && !isSignedElsewhere && size > 0 && statements.length === 0)
      throw new Fault(
        `No checkpoint covers events 1 to ${size}: ${checkpointFolder(location.data)} is empty. Name one with --checkpoint.`,
        1,
      );
    if (chain.signedSize < size)
      notes.push(`No checkpoint on this host covers the last ${count(size - chain.signedSize, 'event')} yet.`);
    const purged = await purgedBefore(log.queries);
    if (purged) notes.push(`Diffs and output from before ${purged} have been purged.`);
    return `${count(size, 'event')} and ${count(calls, 'call')}, against ${count(statements.length, 'checkpoint')}.`;
  });
}
