import { SetupError } from '../errors';
import { parseObject } from './chain-check';
import { linesOf } from './lines';
import { type Checkpoint, checkpointSchema } from './statement';

const MAX_DOCUMENT_LENGTH = 65_536;

function checkpointIn(text: string): Checkpoint[] {
  const value = text.includes('checkpoint"') ? parseObject(text) : undefined;
  const { data } = checkpointSchema.safeParse(value?.type === 'checkpoint' ? value : value?.data);
  return data ? [data] : [];
}

/** Takes a checkpoint, a webhook's body that holds one, lines of either, or an earlier export. */
export async function readGivenCheckpoints(file: string): Promise<Checkpoint[]> {
  const found: Checkpoint[] = [];
  let document = '';
  for await (const lines of linesOf(file)) {
    found.push(...lines.flatMap(checkpointIn));
    if (document.length < MAX_DOCUMENT_LENGTH) document += lines.join('');
  }
  if (found.length === 0) found.push(...checkpointIn(document));
  if (found.length === 0) throw new SetupError(`${file} holds no checkpoint.`);
  return found;
}
