/** The URL of a fresh, empty database for one test; undefined means SQLite in the data folder. */
export async function freshDatabaseUrl(): Promise<string | undefined> {
  return undefined;
}
