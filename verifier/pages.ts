import { visible } from '../engine/text/visible.ts';

export interface Page {
  status: number;
  title: string;
  text: string;
  /** Each becomes a button that posts its token. */
  choices?: { label: string; token: string }[];
}

// The verifier forgets finished sign-ins, so it cannot say that a stray or expired one never succeeded.
const AGAIN = 'The Roles screen shows what is connected. Press Connect there to start again.';

export const PAGES = {
  stray: {
    status: 403,
    title: 'This sign-in did not start here',
    text: `This browser has not opened a sign-in link from Countersign. ${AGAIN}`,
  },
  used: {
    status: 410,
    title: 'This sign-in is already finished',
    text: 'There is nothing more to do here. The Roles screen shows what is connected.',
  },
  expired: {
    status: 410,
    title: 'This sign-in has expired',
    text: `It waited too long, was cancelled, or ended earlier. ${AGAIN}`,
  },
  mismatched: {
    status: 409,
    title: 'This sign-in does not match',
    text: `Arcade does not know it as the one that was started for this role, so nothing was confirmed. ${AGAIN}`,
  },
} satisfies Record<string, Page>;

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { margin: 0; min-height: 100vh; display: grid; place-items: center; background: light-dark(#f6f5f2, #161615); }
main { box-sizing: border-box; width: min(32rem, 92vw); padding: 2rem; border-radius: 12px;
  background: light-dark(#fff, #222220); border: 1px solid light-dark(#dedcd6, #3a3936); }
header { font-size: .8rem; letter-spacing: .08em; text-transform: uppercase; color: light-dark(#605e58, #aaa8a1); }
h1 { margin: .25rem 0 .5rem; font-size: 1.35rem; line-height: 1.3; }
p { margin: 0; overflow-wrap: anywhere; }
button { width: 100%; margin-top: 1rem; padding: .7rem 1rem; border: 0; border-radius: 8px; font: inherit;
  font-weight: 600; cursor: pointer; color: Canvas; background: CanvasText; }
button:focus-visible { outline: 2px solid CanvasText; outline-offset: 2px; }`;

function escape(text: string): string {
  return visible(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function render({ title, text, choices = [] }: Page): string {
  const buttons = choices.map(
    ({ label, token }) => `<button name="token" value="${token}">${escape(label)}</button>`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>${escape(title)} · Countersign</title>
<style>${STYLE}</style>
<main><header>Countersign</header><h1>${escape(title)}</h1><p>${escape(text)}</p>
${buttons.length > 0 ? `<form method="post">${buttons.join('')}</form>` : ''}</main></html>`;
}
