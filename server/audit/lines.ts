import { createReadStream } from 'node:fs';
import { messageOf, SetupError } from '../errors';

/** The lines of a UTF-8 file, a batch at a time. `readline` would also break at U+2028, which JSON may hold. */
export async function* linesOf(file: string): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let unfinished = '';
  try {
    for await (const chunk of createReadStream(file)) {
      const lines = decoder.decode(chunk, { stream: true }).split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() as string;
      yield lines;
    }
  } catch (error) {
    throw new SetupError(`Cannot read ${file} (${messageOf(error)}).`);
  }
  yield [unfinished + decoder.decode()];
}
