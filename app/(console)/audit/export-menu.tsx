import { Download, FileBraces, FileSpreadsheet, KeyRound, ScrollText } from 'lucide-react';
import type { CallFilter } from '../../../server/calls/lookup/filter';
import { withSessionKey } from '../../_data/session-key';
import { client, showError } from '../../_data/trpc';
import { Button } from '../../_ui/button';
import { Menu, MenuItem, MenuSeparator } from '../../_ui/menu';

function download(href: string, name = '') {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

const downloadExport = (query: Record<string, string>) =>
  download(withSessionKey(`/api/v1/audit/export?${new URLSearchParams(query)}`));

async function downloadKey() {
  const { pem } = await client.audit.key.query();
  download(`data:application/x-pem-file,${encodeURIComponent(pem)}`, 'countersign-key.pem');
}

export function ExportMenu({ filter }: { filter: CallFilter }) {
  const isFiltered = Object.keys(filter).length > 0;
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem icon={FileSpreadsheet} onSelect={() => downloadExport({ ...filter, format: 'csv' })}>
        Signed report of {isFiltered ? 'these' : 'all'} calls (CSV)
      </MenuItem>
      {isFiltered && (
        <MenuItem icon={FileBraces} onSelect={() => downloadExport({ ...filter, format: 'jsonl' })}>
          Signed report of their events (JSONL)
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem icon={ScrollText} onSelect={() => downloadExport({ format: 'jsonl' })}>
        The whole log (JSONL)
      </MenuItem>
      <MenuItem icon={KeyRound} onSelect={() => downloadKey().catch(showError)}>
        Public key (PEM)
      </MenuItem>
    </Menu>
  );
}
