/** The proxy answers the program with 403 and the message. */
export class Refused extends Error {}
