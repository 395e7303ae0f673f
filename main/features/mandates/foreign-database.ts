export { hasTable, readDatabase } from '../../hosts/hermes/database.ts';
