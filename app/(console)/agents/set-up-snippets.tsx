import { useState } from 'react';
import { CopyField } from '../../_ui/copy';
import { Segmented } from '../../_ui/segmented';

const CLIENTS = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
  mcp: 'Other MCP',
  curl: 'curl',
  typescript: 'TypeScript',
};

type Client = keyof typeof CLIENTS;

function snippetFor(client: Client, url: string, token: string): { text: string; hint: string } {
  const bearer = `Bearer ${token}`;
  switch (client) {
    case 'mcp': {
      const countersign = { type: 'http', url: `${url}/mcp`, headers: { Authorization: bearer } };
      return {
        text: JSON.stringify({ mcpServers: { countersign } }, null, 2),
        hint: 'Add this to the client’s user-level settings, never to a file in a repository.',
      };
    }
    case 'curl':
      return {
        text: [
          `curl ${url}/api/v1/calls`,
          `-H 'Authorization: ${bearer}'`,
          `-H 'Content-Type: application/json'`,
          `-d '{"tool":"git_clone","params":{"url":"REMOTE_URL","path":"app"},"wait":60}'`,
        ].join(' \\\n  '),
        hint: 'This asks for a clone and waits up to a minute for the decision.',
      };
    case 'typescript':
      return {
        text: [
          "import { createClient } from 'countersign/client';",
          '',
          `const gate = createClient({ url: '${url}', token: '${token}' });`,
          "await gate.git_clone({ url: 'REMOTE_URL', path: 'app' });",
        ].join('\n'),
        hint: 'Each method resolves once its call has been approved and has run.',
      };
    default:
      return {
        text: `COUNTERSIGN_URL=${url} COUNTERSIGN_TOKEN=${token} \\\n  countersign connect ${client}`,
        hint: `Run this where ${CLIENTS[client]} runs. It adds Countersign to its user-level settings.`,
      };
  }
}

export function SetUpSnippets({ url, token }: { url: string; token: string }) {
  const [client, setClient] = useState<Client>('claude-code');
  const { text, hint } = snippetFor(client, url, token);
  return (
    <>
      <Segmented label="Client" value={client} options={CLIENTS} onChange={setClient} />
      <CopyField label="set-up" text={text} />
      <p className="text-muted text-xs">{hint}</p>
    </>
  );
}
