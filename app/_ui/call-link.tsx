import Link from 'next/link';
import type { ComponentProps } from 'react';
import type { Call } from '../../server/calls/call';

export const callPath = (id: string): string => `/calls/${id}`;

/** From the plan, never from the agent. A call that could not be planned has only its tool's name. */
export const headlineOf = (call: Pick<Call, 'plan' | 'tool'>): string => call.plan?.summary ?? call.tool;

export function CallLink({ id, ...props }: Omit<ComponentProps<'a'>, 'href'> & { id: string }) {
  return <Link href={callPath(id)} prefetch={false} {...props} />;
}
