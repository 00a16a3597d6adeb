import type { Warning } from '../../../server/tools/plan';
import { Notice } from '../../_ui/notice';
import { Untrusted } from '../../_ui/untrusted';

export function Warnings({ warnings }: { warnings: Warning[] }) {
  const dangersFirst = warnings.toSorted((a, b) => Number(b.level === 'danger') - Number(a.level === 'danger'));
  return dangersFirst.map(({ level, code, message }) => (
    <Notice key={`${code} ${message}`} tone={level === 'danger' ? 'danger' : 'neutral'}>
      {level === 'danger' && <strong className="font-semibold text-danger">Danger. </strong>}
      <Untrusted text={message} multiline />
    </Notice>
  ));
}
