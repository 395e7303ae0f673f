/** Without `--norc`, a bash whose input is a socket, as it is under Node, runs the founder's ~/.bashrc first. */
export const bashRunning = (script: string): string[] => ['/bin/bash', '--norc', '-c', script];
