import type { Definition } from './rule';

const MAIN = ['main', 'master'];
const LOCAL_WRITES: Definition = {
  effect: 'allow',
  description: 'Local writes can be undone',
  actionClass: 'vcs.write',
};

export const PRESETS: { name: string; summary: string; rules: Definition[] }[] = [
  { name: 'Ask for everything', summary: 'Reads run at once. Every write and every remote call asks.', rules: [] },
  {
    name: 'Allow local writes',
    summary: 'Local writes run at once unless they are dangerous. Remote calls ask.',
    rules: [LOCAL_WRITES],
  },
  {
    name: 'Protect main',
    summary: 'Local writes run at once, but ask on main. A push to main is denied; other remote calls ask.',
    rules: [
      LOCAL_WRITES,
      { effect: 'ask', description: 'A person sees each change to main', actionClass: 'vcs.write', branch: MAIN },
      { effect: 'deny', description: 'Push a branch and open a pull request instead', tool: 'git_push', branch: MAIN },
    ],
  },
];
