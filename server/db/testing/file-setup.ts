import { afterAll, beforeEach, inject } from 'vitest';
import { dropDatabases } from './databases';

beforeEach(({ skip }) => skip(!inject('postgresUrl'), 'PostgreSQL is not installed'));
afterAll(dropDatabases);
