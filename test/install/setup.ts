import { ensureAppTools } from '../../scripts/test-tools.js';

// These checks use neither Hermes nor a browser, so they prepare less than `npm test` does.
export const setup = () => ensureAppTools();
