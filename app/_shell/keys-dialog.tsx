import { Dialog } from '../_ui/dialog';
import { Kbd } from '../_ui/kbd';

const SHORTCUTS = [
  { action: 'Next call', keys: ['j'] },
  { action: 'Previous call', keys: ['k'] },
  { action: 'Approve, then confirm', keys: ['a', 'Enter'] },
  { action: 'Deny, with an optional reason', keys: ['d'] },
  { action: 'Select for a bulk decision', keys: ['x'] },
  { action: 'Cancel, or clear the selection', keys: ['Esc'] },
  { action: 'Search', keys: ['/'] },
  { action: 'Jump to a page or call', keys: ['Ctrl or ⌘', 'K'] },
  { action: 'Show these keys', keys: ['?'] },
];

export function KeysDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="divide-y">
        {SHORTCUTS.map(({ action, keys }) => (
          <div key={action} className="flex h-9 items-center justify-between">
            <dt>{action}</dt>
            <dd className="flex gap-1 text-muted">
              {keys.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
