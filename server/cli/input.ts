/** All of standard input, without a byte-order mark. */
export const readInput = (): Promise<string> => process.getBuiltinModule('node:stream/consumers').text(process.stdin);
