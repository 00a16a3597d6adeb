export interface Finding {
  level: 'ok' | 'warn' | 'fail';
  message: string;
  fix?: string;
}

export const ok = (message: string): Finding => ({ level: 'ok', message });
export const warn = (message: string, fix: string): Finding => ({ level: 'warn', message, fix });
export const fail = (message: string, fix?: string): Finding => ({ level: 'fail', message, fix });
