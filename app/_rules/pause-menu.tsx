import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause } from 'lucide-react';
import { showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Menu, MenuItem } from '../_ui/menu';
import { Untrusted } from '../_ui/untrusted';

export function PauseMenu() {
  const agents = useQuery(trpc.agents.list.queryOptions());
  const pause = useMutation(trpc.rules.pause.mutationOptions({ onError: showError }));
  return (
    <Menu trigger={<Button icon={Pause}>Pause…</Button>}>
      <div className="max-h-80 overflow-y-auto">
        <MenuItem onSelect={() => pause.mutate({})}>All agents</MenuItem>
        {agents.data?.items
          .filter(({ revokedAt }) => !revokedAt)
          .map(({ name }) => (
            <MenuItem key={name} onSelect={() => pause.mutate({ agent: name })}>
              <Untrusted text={name} truncate />
            </MenuItem>
          ))}
        {agents.error && <p className="px-2 py-1.5 text-danger text-xs">The agents could not be loaded.</p>}
      </div>
    </Menu>
  );
}
