import path from 'node:path';
import { ToolError } from '../errors';
import { absoluteFrom, isWithin, realPath } from './files';

const MAX_PATH_LENGTH = 4096;

export interface PathMap {
  agentPath: string;
  serverPath: string;
}

export interface Confinement {
  /** Real paths. */
  workspaces: string[];
  dataDir: string;
  /** What `~` stands for. */
  home?: string;
  root?: string;
  maps?: PathMap[];
}

/** Swaps the longest matching prefix; undefined if none matches. */
function remap(file: string, maps: PathMap[], from: keyof PathMap, to: keyof PathMap): string | undefined {
  const [map] = maps.filter((each) => isWithin(each[from], file)).sort((a, b) => b[from].length - a[from].length);
  return map && path.join(map[to], path.relative(map[from], file));
}

/** The folders that one requester may reach, and how that requester spells them. */
export class Workspace {
  private readonly root?: string;
  private readonly maps: PathMap[];

  constructor(private readonly confinement: Confinement) {
    this.root = confinement.root ? realPath(confinement.root) : undefined;
    this.maps = (confinement.maps ?? []).map((map) => ({
      agentPath: path.resolve('/', map.agentPath),
      serverPath: realPath(map.serverPath),
    }));
  }

  /** The real path on the server, wherever that is. It need not exist. */
  translate(agentPath: string): string {
    if (agentPath.includes('\0') || agentPath.length > MAX_PATH_LENGTH) {
      throw new ToolError('git-error', `A path has at most ${MAX_PATH_LENGTH} characters, and no NUL among them.`);
    }
    if (/^~(\/|$)/.test(agentPath)) return realPath((this.confinement.home ?? '/') + agentPath.slice(1));
    if (path.isAbsolute(agentPath)) {
      return realPath(remap(path.resolve(agentPath), this.maps, 'agentPath', 'serverPath') ?? agentPath);
    }
    const start = this.root ?? this.maps[0]?.serverPath ?? this.confinement.workspaces[0] ?? '/';
    return realPath(absoluteFrom(start, agentPath));
  }

  resolve(agentPath: string): string {
    return this.confine(this.translate(agentPath), agentPath);
  }

  /** Returns the real path that it is given, or throws. `subject` is how the message names it. */
  confine(real: string, subject = real): string {
    const objection = this.objection(real);
    if (objection) throw new ToolError('outside-workspace', `${subject} ${objection}`);
    return real;
  }

  /** A working tree around the data folder would let an agent commit the server's keys, and push them. */
  confineTree(top: string): void {
    if (!isWithin(top, this.confinement.dataDir)) return;
    throw new ToolError(
      'outside-workspace',
      `${this.toAgent(top)} holds the server's data folder, which no call may reach. Ask an admin to move that with --data.`,
    );
  }

  contains(real: string): boolean {
    return !this.objection(real);
  }

  toAgent(serverPath: string): string {
    return remap(serverPath, this.maps, 'serverPath', 'agentPath') ?? serverPath;
  }

  private objection(real: string): string | undefined {
    const { workspaces, dataDir } = this.confinement;
    if (isWithin(dataDir, real)) return "is in the server's data folder, which no call may reach. Use another folder.";
    if (this.maps.length > 0 && !this.maps.some((map) => isWithin(map.serverPath, real))) {
      const mapped = this.maps.map((map) => map.agentPath).join(', ');
      return `is outside this agent's mapped folders (${mapped}). Use a path there, or ask an admin to add the folder with --map ITS_PATH=SERVER_PATH.`;
    }
    if (!workspaces.some((workspace) => isWithin(workspace, real))) {
      return `is outside the workspace (${workspaces.join(', ')}). Use a path there, or ask an admin to add the folder with \`countersign serve --workspace DIR\`.`;
    }
    if (this.root && !isWithin(this.root, real)) {
      return `is outside this agent's root (${this.toAgent(this.root)}). Use a path there, or ask an admin to widen the agent's --root.`;
    }
    return undefined;
  }
}
