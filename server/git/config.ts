export interface ConfigEntry {
  /** As git prints it: section and variable in lower case, the subsection as written. */
  key: string;
  /** Null for a key with no `=`, which means true. */
  value: string | null;
}

export function splitKey(key: string): { section: string; subsection?: string; variable: string } {
  const [first, last] = [key.indexOf('.'), key.lastIndexOf('.')];
  return {
    section: key.slice(0, Math.max(first, 0)).toLowerCase(),
    subsection: first === last ? undefined : key.slice(first + 1, last),
    variable: key.slice(last + 1).toLowerCase(),
  };
}

function normalKey(key: string): string {
  const { section, subsection, variable } = splitKey(key);
  return subsection === undefined ? `${section}.${variable}` : `${section}.${subsection}.${variable}`;
}

/** One field of `git config --list -z`. */
export function parseEntry(field: string): ConfigEntry {
  const end = field.indexOf('\n');
  return end === -1 ? { key: field, value: null } : { key: field.slice(0, end), value: field.slice(end + 1) };
}

export const isTrue = (value: string | null): boolean => value === null || !/^(false|no|off|0+|)$/i.test(value);

const quote = (text: string) => `"${text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** A config file from which git reads exactly these entries. */
export const formatConfig = (entries: ConfigEntry[]): string =>
  entries
    .map(({ key, value }) => {
      const { section, subsection, variable } = splitKey(key);
      const header = subsection === undefined ? section : `${section} ${quote(subsection)}`;
      return `[${header}]\n\t${variable}${value === null ? '' : ` = ${quote(value)}`}\n`;
    })
    .join('');

/** Settings in the order in which git reads them; of several values for a key, the last counts. */
export class GitConfig {
  private readonly values = new Map<string, (string | null)[]>();

  constructor(readonly entries: ConfigEntry[]) {
    for (const { key, value } of entries) {
      if (!this.values.get(key)?.push(value)) this.values.set(key, [value]);
    }
  }

  getAll(key: string): string[] {
    return (this.values.get(normalKey(key)) ?? []).map((value) => value ?? 'true');
  }

  get(key: string): string | undefined {
    return this.getAll(key).at(-1);
  }

  getBoolean(key: string): boolean | undefined {
    const value = this.get(key);
    return value === undefined ? undefined : isTrue(value);
  }

  /** `subsections('remote')` gives the names of the remotes. */
  subsections(section: string): string[] {
    const keys = [...this.values.keys()].filter((key) => key.startsWith(`${section}.`));
    return [...new Set(keys.flatMap((key) => splitKey(key).subsection ?? []))];
  }
}
