// The programs that can use their own sign-in in a confined command.

export const hasSignIn = (program: string): boolean => program === 'git' || program === 'gh';
