import { Refusal } from '../../errors';
import type { Context } from '../context';

export async function serveMcp(_context: Context): Promise<void> {
  throw new Refusal('not-found', 'not built');
}
