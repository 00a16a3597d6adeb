import { useQuery } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { client, type Outputs, showError, trpc } from './trpc';

export type User = NonNullable<Outputs['auth']['state']['user']>;

export const useAuthState = () =>
  useQuery(trpc.auth.state.queryOptions(undefined, { refetchInterval: (query) => (query.state.error ? 2000 : false) }));

export const UserContext = createContext<User | null>(null);

/** Who is signed in and what their role allows. The server decides; this only hides what it would refuse. */
export function useSession() {
  const user = useContext(UserContext);
  if (!user) throw new Error('useSession is for pages inside the shell.');
  return { user, canDecide: user.role !== 'auditor', isAdmin: user.role === 'admin' };
}

/** Loads a page afresh, so that nothing one person fetched is left for the next. */
export const signOut = () => client.auth.signOut.mutate().then(() => location.assign('/sign-in'), showError);
