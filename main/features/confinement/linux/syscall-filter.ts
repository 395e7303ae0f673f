// The few system calls that reach out of bubblewrap's namespaces, as the seccomp program that it is given.

/** The audit architecture, and the numbers of `ioctl` and of `add_key`, `request_key` and `keyctl`. */
const ARCHITECTURES: Partial<Record<string, { id: number; ioctl: number; keys: number[] }>> = {
  x64: { id: 0xc000003e, ioctl: 16, keys: [248, 249, 250] },
  arm64: { id: 0xc00000b7, ioctl: 29, keys: [217, 218, 219] },
};
/** TIOCSTI and TIOCLINUX type into the terminal, where an unconfined shell may be reading. */
const TYPES_INTO_TERMINAL = [0x5412, 0x541c];
/** x32 programs make the same calls under numbers from here on. */
const OTHER_NUMBERING = 0x40000000;

const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
/** Offsets in the kernel's `seccomp_data`. */
const [CALL_NUMBER, ARCHITECTURE, SECOND_ARGUMENT] = [0, 4, 24];
const [ALLOW, NOT_PERMITTED] = [0x7fff0000, 0x00050001];

type Jump = 'allow' | 'refuse';
type Instruction = [code: number, value: number, ifTrue?: Jump, ifFalse?: Jump];

/** Undefined on a processor whose numbers are not listed. */
export function syscallFilter(): Buffer | undefined {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) return undefined;
  const refuseEach = (values: number[]): Instruction[] => values.map((value) => [IF_EQUAL, value, 'refuse']);
  const program: Instruction[] = [
    [LOAD, ARCHITECTURE],
    [IF_EQUAL, architecture.id, undefined, 'refuse'],
    [LOAD, CALL_NUMBER],
    [IF_AT_LEAST, OTHER_NUMBERING, 'refuse'],
    ...refuseEach(architecture.keys),
    [IF_EQUAL, architecture.ioctl, undefined, 'allow'],
    [LOAD, SECOND_ARGUMENT],
    ...refuseEach(TYPES_INTO_TERMINAL),
    [RETURN, ALLOW],
    [RETURN, NOT_PERMITTED],
  ];
  const targets = { allow: program.length - 2, refuse: program.length - 1 };
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, value, ...jumps], index) => {
    bytes.writeUInt16LE(code, index * 8);
    jumps.forEach((jump, side) =>
      bytes.writeUInt8(jump ? targets[jump] - index - 1 : 0, index * 8 + 2 + side),
    );
    bytes.writeUInt32LE(value, index * 8 + 4);
  });
  return bytes;
}
