import { type ConfigEntry, isTrue, splitKey } from '../config';

/**
 * - `keep`: harmless, and git runs with it.
 * - `drop`: left out of the config that git runs with, since no command that the server runs needs it.
 * - `unsafe`: may start a program, reach outside the repository or change an outcome behind the plan's back.
 */
export type Verdict = 'keep' | 'drop' | 'unsafe';

/** Names in lower case, apart by spaces. `*.name` is in any subsection, and a final `*` is any ending. */
function anyOf(names = ''): RegExp {
  const patterns = names.trim().split(/\s+/);
  return new RegExp(`^(${patterns.map((name) => name.replaceAll('.', '\\.').replaceAll('*', '.*')).join('|')})$`, 's');
}

const section = (keep: string, drop?: string) => ({ keep: anyOf(keep), drop: anyOf(drop) });

const HTTP_TUNING = 'postbuffer version lowspeedlimit lowspeedtime maxrequests minsessions useragent';
const LFS_TUNING = `repositoryformatversion concurrenttransfers dialtimeout tlstimeout activitytimeout keepalive
  fetchinclude fetchexclude fetchrecent* prune* locksverify *.locksverify access *.access *.contenttype contenttype batch
  basictransfersonly tustransfers allowincompletepush skipdownloaderrors setlockablereadonly lockignoredfiles
  cachecredentials largefilewarning forceprogress transfer.maxretries transfer.maxretrydelay transfer.batchsize`;

/** The sections that git or git-lfs reads in the commands that the server runs. What is not listed is unsafe. */
const SECTIONS: Record<string, { keep: RegExp; drop: RegExp }> = {
  core: section(
    `repositoryformatversion filemode logallrefupdates ignorecase precomposeunicode symlinks autocrlf eol safecrlf
     checkroundtripencoding whitespace quotepath abbrev commentchar commentstring compression loosecompression
     bigfilethreshold packedgit* deltabasecachelimit preloadindex untrackedcache splitindex sparsecheckout
     sparsecheckoutcone trustctime checkstat sharedrepository commitgraph multipackindex longpaths fscache hidedotfiles
     warnambiguousrefs filesreflocktimeout packedrefstimeout hookspath excludesfile attributesfile`,
    'bare editor pager fsmonitor fsmonitorhookversion usebuiltinfsmonitor fsync* notesref usereplacerefs ignorestat',
  ),
  extensions: section('objectformat partialclone preciousobjects noop', 'worktreeconfig relativeworktrees refstorage'),
  user: section('name email useconfigonly signingkey', '*'),
  author: section('name email'),
  committer: section('name email'),
  remote: section(
    'pushdefault *.url *.pushurl *.fetch *.tagopt *.prune *.promisor *.partialclonefilter *.followremotehead',
    '*.push *.mirror *.prunetags *.skipdefaultupdate *.skipfetchall',
  ),
  branch: section('*.remote *.pushremote *.merge *.rebase', '*'),
  checkout: section('', 'defaultremote guess workers thresholdforparallelism'),
  commit: section('gpgsign', 'template verbose status cleanup'),
  gpg: section('format', 'ssh.allowedsignersfile ssh.revocationfile mintrustlevel'),
  diff: section(
    'algorithm renames renamelimit indentheuristic *.xfuncname *.funcname *.binary *.algorithm',
    `context interhunkcontext mnemonicprefix noprefix srcprefix dstprefix relative color* wserrorhighlight tool guitool
     submodule ignoresubmodules orderfile stat* dirstat suppressblankempty autorefreshindex compactionheuristic
     wordregex *.wordregex *.textconv *.cachetextconv`,
  ),
  merge: section(
    'conflictstyle ff renames renamelimit directoryrenames renormalize',
    'log stat tool guitool verbosity autostash branchdesc suppressdest defaulttoupstream *.name',
  ),
  pull: section('', 'rebase ff autostash'),
  push: section('', 'default autosetupremote followtags recursesubmodules useforceifincludes negotiate usebitmaps'),
  fetch: section(
    'prune fsckobjects unpacklimit negotiationalgorithm',
    'prunetags recursesubmodules parallel writecommitgraph showforcedupdates output all fsck.*',
  ),
  transfer: section('fsckobjects unpacklimit', 'hiderefs credentialsinurl'),
  submodule: section(
    '',
    'active recurse fetchjobs propagatebranches alternate* *.url *.active *.branch *.ignore *.shallow *.fetchrecursesubmodules *.path *.gitdir',
  ),
  http: section(`${HTTP_TUNING} ${HTTP_TUNING.replace(/\w+/g, '*.$&')}`),
  credential: section('username usehttppath *.username *.usehttppath', 'validate'),
  protocol: section('version'),
  lfs: section(LFS_TUNING),
  index: section('version threads sparse skiphash recordendofindexentries recordoffsettable'),
  feature: section('manyfiles', 'experimental'),
  pack: section('threads window windowmemory depth compression deltacache* packsizelimit usesparse', '*'),
  splitindex: section('maxpercentchange sharedindexexpire'),
  sparse: section('expectfilesoutsideofpatterns'),
  i18n: section('', 'commitencoding logoutputencoding'),
  gc: section('', 'auto* aggressive* *expire* prune* packrefs cruftpacks writecommitgraph bigpackthreshold rerere*'),
  mailmap: section('', 'file blob'),
  ssh: section('variant'),
  uploadpack: section('', 'allow* hiderefs keepalive'),
  ...Object.fromEntries(
    ['filter', 'hook', 'url', 'include', 'includeif', 'attr', 'promisor', 'bundle'].map((name) => [name, section('')]),
  ),
};

/** Keys that are harmless only with these values. */
const BY_VALUE: [key: RegExp, value: RegExp, Verdict][] = [
  [/^filter\.lfs\.clean$/, /^git[- ]lfs clean (-- )?%f$/, 'keep'],
  [/^filter\.lfs\.smudge$/, /^git[- ]lfs smudge (--skip )?(-- )?%f$/, 'keep'],
  [/^filter\.lfs\.process$/, /^git[- ]lfs filter-process( --skip)?$/, 'keep'],
  [/^filter\.lfs\.required$/, /^/, 'keep'],
  [/^submodule\..*\.update$/s, /^(checkout|rebase|merge|none)$/, 'drop'],
  [/^branch\..*\.mergeoptions$/s, /^/, 'unsafe'],
  // No variable of git's own has a hyphen; those of gh, glab and git-annex do.
  [/^remote\..*\.[^.]*-[^.]*$/s, /^/, 'drop'],
];

const PROTECTION = /^(http\.(.*\.)?sslverify|core\.protect(ntfs|hfs))$/s;

export function judge({ key, value }: ConfigEntry): Verdict {
  const special = BY_VALUE.find(([keys, values]) => keys.test(key) && values.test(value ?? ''));
  if (special) return special[2];
  if (PROTECTION.test(key) && isTrue(value)) return 'keep';
  const { section: name } = splitKey(key);
  const known = Object.hasOwn(SECTIONS, name) ? SECTIONS[name] : undefined;
  if (!known) return 'drop';
  const rest = key.slice(name.length + 1);
  return known.keep.test(rest) ? 'keep' : known.drop.test(rest) ? 'drop' : 'unsafe';
}
