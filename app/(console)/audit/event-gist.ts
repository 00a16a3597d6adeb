import { shortHash } from '../../_ui/format';

const MAX_GIST = 200;
const HASH = /\b[\da-f]{40,}\b/g;
const TELLS_LITTLE = /^(id|author)$|(Id|At)$/;
const TELLS_MOST = ['effect', 'email', 'name', 'summary'];

const rank = ([name]: [string, string]) => (TELLS_MOST.includes(name) ? 0 : 1);

function fieldsIn(data: object): [name: string, value: string][] {
  return Object.entries(data).flatMap(([name, value]): [string, string][] => {
    if (TELLS_LITTLE.test(name) || value === null) return [];
    const values: unknown[] = [value].flat();
    if (values.every((each) => typeof each !== 'object')) return values.length > 0 ? [[name, values.join(', ')]] : [];
    return fieldsIn(value);
  });
}

/** Enough to know the event by; its dialog has the rest. */
export function gistOf({ callId, data = {} }: { callId?: string | null; data?: object }): string {
  const { plan, error, tool } = data as { plan?: { summary?: string }; error?: { message?: string }; tool?: string };
  const words = callId
    ? [`Call ${callId.slice(0, 8)}`, plan?.summary ?? tool, error?.message]
    : fieldsIn(data)
        .sort((a, b) => rank(a) - rank(b))
        .map((field) => field.join(': ').replace(HASH, shortHash));
  return words.filter(Boolean).join(' · ').slice(0, MAX_GIST);
}
