// A worker is layered from these, 12 by 22, and then outlined. Rows are parted by white space.
// s skin, S its shade, r blush, h hair, H its shine, c shirt, C its shade, a hat, p trousers, k ink, w white, y gold, b glass.

export const HEAD = `
  ............
  ............
  ............
  ..ssssssss..
  .ssssssssss.
  .ssssssssss.
  .ssssssssss.
  .ssssssssss.
  .ssssssssss.
  .srssssssrs.
  .SssssssssS.
  ..SSSSSSSS..`;

export const BACK_OF_HEAD = `
  ............
  ............
  ............
  ..hhhhhhhh..
  .hhhhhhhhhh.
  .hhhhhhhhhh.
  .hhhhhhhhhh.
  .hhhhhhhhhh.
  .shhhhhhhhs.
  .shhhhhhhhs.
  .SShhhhhhSS.
  ..SSSSSSSS..`;

/** Drawn from the seventh row of the head. */
export const FACES = {
  calm: `
    ............
    ...k....k...
    ...k....k...
    .....mm.....`,
  blinking: `
    ............
    ............
    ..kk....kk..
    .....mm.....`,
  talking: `
    ............
    ...k....k...
    ...k....k...
    .....mm.....
    .....mm.....`,
  shocked: `
    ..k......k..
    ...kk..kk...
    ..k......k.b
    .....mm....b
    ............`,
  glad: `
    ............
    ...k....k...
    ..k.k..k.k..
    ....mwwm....
    .....mm.....`,
};

export const GLASSES = `
  ............
  .kb.bkkb.bk.
  ..b.b..b.b..`;

export const HAIRSTYLES = [
  `............
   ...hhhhhh...
   ..hHHHhhhh..
   .hHhhhhhhhh.
   .hhhhhhhhhh.
   .hhh...hhhh.
   .h........h.`,
  `............
   ...hhhhhh...
   ..hhHHHhhh..
   .hhHhhhhhhh.
   hhhhhh.hhhhh
   hhhh....hhhh
   hh........hh
   hh........hh
   hh........hh
   hh........hh
   hh........hh
   hhh......hhh
   .hh......hh.`,
  `..hhhhhhhh..
   .hhHhhHhhhh.
   hhHhhhhhhHhh
   hhhhhHhhhhhh
   hHhhhhhhhhhh
   hhh......hhh
   hh........hh
   hh........hh
   .h........h.`,
  `....hHhh....
   ....hhhh....
   ...haaaah...
   ..hHHhhhhh..
   .hHhhhhhhhh.
   .hhh....hhh.
   .h........h.
   .h........h.`,
  `..h..h..h...
   ..hhhhh.hh..
   .hhHhhHhhhh.
   .hHhhhhhhhhh
   hhhhhhhhhhh.
   .hh.hh.h.hh.
   .h........h.`,
  `.....ww.....
   ...aaaaaa...
   ..aaaaaaaa..
   .aaaaaaaaaa.
   .AAAAAAAAAA.
   .hh......hh.
   .h........h.`,
  `............
   ...kkkkkk...
   ..khHHhhhk..
   .khhhhhhhhk.
   .khhhhhhhhk.
   .khh...hhhk.
   aa........aa
   aa........aa
   AA........AA`,
  `............
   ...hhhhhh...
   ..hHHHHhhh..
   .hHhhhhhhhh.
   hhhhhhhhhhhh
   hhhhhhhhhhhh
   hh........hh
   hh........hh
   hh........hh
   hh........hh`,
  `............
   ...hhhhhh...
   ..hhHHhhhh..
   .hhHhhhhhhh.
   .hhhh..hhhh.
   .hhh....hhh.
   .h........h.
   .h........h.
   aa........aa
   hh........hh
   hh........hh
   h..........h`,
];

/** Drawn from the thirteenth row. */
export const TORSOS = {
  standing: `
    ..ccwSSwcc..
    .ccccwwcccc.
    cCccccccyccC
    cCccccccwcCc
    sCccccccccCs
    ..CCCCCCCC..`,
  back: `
    ..cccccccc..
    .cccccccccc.
    cCccccccccCc
    cCccccccccCc
    sCccccccccCs
    ..CCCCCCCC..`,
  typing: `
    ..ccwSSwcc..
    .ccccwwcccc.
    cCccccccysCc
    cCssccccssCc
    .CssccccccC.
    ..CCCCCCCC..`,
  handsUp: `
    scccwSSwcccs
    cccccwwccccc
    ..ccccccyc..
    ..ccccccwc..
    ..cccccccc..
    ..CCCCCCCC..`,
};

/** Standing, then the two steps of a walk. Drawn from the nineteenth row. */
export const LEGS = [
  `..pppppppp..
   ..ppp..ppp..
   ..ppp..ppp..
   ..kkk..kkk..`,
  `..pppppppp..
   ..ppp..ppp..
   ..ppp..kkk..
   ..kkk.......`,
  `..pppppppp..
   ..ppp..ppp..
   ..kkk..ppp..
   .......kkk..`,
];

/** `v` takes the colour of the call's verdict. */
export const MEMO = `
  kkkkkk..
  kwwwwkk.
  kwvvwwwk
  kwwwwwwk
  kwllllwk
  kwwwwwwk
  kwllwvvk
  kwwwwvvk
  kkkkkkkk`;

export const THOUGHT = `
  ...kkkk.kkk....
  .kkwwwwkwwwkk..
  kwwwwwwwwwwwwk.
  kwwwwwwwwwwwwwk
  kwwwwwwwwwwwwwk
  .kwwwwwwwwwwwk.
  ..kkwwwkkwwkk..
  ....kkk..kk....
  .kk............
  kwwk...........
  .kk............`;
