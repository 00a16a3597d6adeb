import { useState } from 'react';
import { CopyField } from '../../_ui/copy';
import { Segmented } from '../../_ui/segmented';

const CLIENTS = { claude: 'Claude Code', codex: 'Codex', cursor: 'Cursor', curl: 'curl', typescript: 'TypeScript' };

type Client = keyof typeof CLIENTS;

function snippetsFor(url: string, token: string): Record<Client, { where: string; text: string }> {
  const mcp = `${url}/mcp`;
  const bearer = `Bearer ${token}`;
  return {
    claude: {
      where: 'Run this in a terminal.',
      text: `claude mcp add --transport http --scope user countersign ${mcp} \\\n  --header "Authorization: ${bearer}"`,
    },
    codex: {
      where: 'Add this to ~/.codex/config.toml.',
      text: `[mcp_servers.countersign]\nurl = "${mcp}"\nhttp_headers = { Authorization = "${bearer}" }`,
    },
    cursor: {
      where: 'Add this to ~/.cursor/mcp.json.',
      text: JSON.stringify({ mcpServers: { countersign: { url: mcp, headers: { Authorization: bearer } } } }, null, 2),
    },
    curl: {
      where: 'This asks for a clone and waits up to a minute for the decision.',
      text: [
        `curl ${url}/api/v1/calls`,
        `-H "Authorization: ${bearer}"`,
        `-H "Content-Type: application/json"`,
        `-d '{"tool":"git_clone","params":{"url":"REMOTE_URL","path":"app"},"wait":60}'`,
      ].join(' \\\n  '),
    },
    typescript: {
      where: 'Each method resolves once its call has been approved and has run.',
      text: [
        "import { createClient } from 'countersign/client';",
        '',
        `const git = createClient({ url: '${url}', token: '${token}' });`,
        "await git.clone({ url: 'REMOTE_URL', path: 'app' });",
      ].join('\n'),
    },
  };
}

export function SetUpSnippets({ url, token }: { url: string; token: string }) {
  const [client, setClient] = useState<Client>('claude');
  const { where, text } = snippetsFor(url, token)[client];
  return (
    <>
      <Segmented label="Client" value={client} options={CLIENTS} onChange={setClient} />
      <CopyField label="set-up" text={text} />
      <p className="text-muted text-xs">{where}</p>
    </>
  );
}
