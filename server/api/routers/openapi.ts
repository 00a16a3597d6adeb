import { router } from '../trpc';

export const openapiRouter = router({});
