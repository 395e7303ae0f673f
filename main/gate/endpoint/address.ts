/** Where agents reach the gate. It has no `url` while a command runs with no app, or before the endpoint listens. */
export interface EndpointAddress {
  readonly url?: string;
}
