export { ensureTestTools as setup } from '../../scripts/test-tools.js';
