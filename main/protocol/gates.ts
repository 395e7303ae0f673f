// The gates that one tray serves: its own, and those on other machines that it is paired with.

/** The id and the name of the gate in the tray's own process. */
export const OWN_GATE = 'own';
export const OWN_GATE_NAME = 'This computer';
export const LONGEST_GATE_NAME = 24;

/** A gate's name as it is written inside a sentence. */
export const nameInSentence = (name: string): string => (name === OWN_GATE_NAME ? 'this computer' : name);

export interface GateSummary {
  id: string;
  name: string;
  /** Absent for the tray's own. */
  address?: string;
  /** Why it is not reached. What follows is then unknown. */
  problem?: string;
  halted: boolean;
  waiting: number;
  /** A halt did not reach it, and is sent as soon as it can be. */
  isHaltOwed: boolean;
}

/** Whether Halt could stop nothing more. */
export const areAllHalted = (gates: { halted: boolean; isHaltOwed?: boolean }[]): boolean =>
  gates.every(({ halted, isHaltOwed }) => halted || isHaltOwed);

/** The gate that a page of the window is about. Its address says so, and so a command can never go to another. */
export const gateOfPage = (url: string): string => URL.parse(url)?.searchParams.get('gate') ?? OWN_GATE;

export const pageQuery = (gate: string): string => (gate === OWN_GATE ? '' : `?gate=${gate}`);
