// The office's furniture. Rows are parted by white space, and each letter is a colour of PROP_COLOURS.

export const PROP_COLOURS = {
  k: 0x2b1d2e,
  w: 0xfff8e7,
  l: 0xc5c3cf,
  L: 0x8b8aa0,
  d: 0x4b4660,
  g: 0x63b04f,
  G: 0x377d47,
  e: 0xa5d86a,
  t: 0xd9764a,
  T: 0xa54e35,
  b: 0x8fd8ee,
  B: 0x4fa3d1,
  y: 0xffd35c,
  Y: 0xd3952f,
  r: 0xe2493f,
  o: 0xf4a24c,
  O: 0xc9702e,
  n: 0x6b4130,
  p: 0xf59bb0,
  u: 0xd1604f,
  U: 0x9c3f40,
  i: 0xe98a6b,
};

export const TALL_PLANT = `
  .......ee.........
  ......egg...ee....
  ..ee..eggG.eggg...
  .eggg.gggG.gggGG..
  .gggGG.gG.eggGG...
  ..ggGG.GG.gGGG.ee.
  ...GGG.G.GG...eggg
  .ee..GGG.G..egggGG
  eggge..GGG.gggGGG.
  gggggG.GG.GGGGG...
  .GGgGGGGG.G..eeg..
  ...GG..GGG..egggG.
  ..eeg..GG.GGggGGG.
  .egggGGGGG...GG...
  .gGGG..GG.........
  .......GG.........
  ...kkkkkkkkkkk....
  ...kitttttttTk....
  ...kTTTTTTTTTk....
  ....kitttttTk.....
  ....kiwtwtwTk.....
  ....kitttttTk.....
  ....ktttttTTk.....
  .....kkkkkkk......`;

export const COOLER = `
  ...kkkkkk...
  ..kbbbbbBk..
  .kbwbbbbbBk.
  .kbwbbbbbBk.
  .kBBBBBBBBk.
  .kbwbbbbbBk.
  .kbbbbbbbBk.
  ..kBBBBBBk..
  ...kkBBkk...
  .kkkkkkkkkk.
  .kwwwwwwwlk.
  .kwrwwwBwlk.
  .kwdddddwlk.
  .kwddwddwlk.
  .kwLLLLLwlk.
  .kwwwwwwwlk.
  .kwwwwwwwlk.
  .kwlllllwlk.
  .kwwwwwwwlk.
  .kwlllllwlk.
  .kwwwwwwwlk.
  .kLLLLLLLLk.
  .kkkkkkkkkk.`;

export const COFFEE_MACHINE = `
  .kkkkkkkkkkk.
  kirrrrrrrrrUk
  krwyrrrrlllUk
  krrrrrrrrrrUk
  kUkkkLLLkkkUk
  krkddddddd.Uk
  krkddwwwdddUk
  krkddwwwwddUk
  krkddwwwdddUk
  kLlllllllllLk
  kkkkkkkkkkkkk`;

export const SOFA = `
  ....kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk....
  ...kiiiiiiiiiiiiiiiiUiiiiiiiiiiiiiiiiik...
  ...kiuuuuuuuuuuuuuuuUiuuuuuuuuuuuuuuuUk...
  ...kiuuyyyyyuuuuuuuuUiuuuuuuuuuuuuuuuUk...
  ...kiuyyyyyyYuuuUuuuUiuuuUuuuuuUuuuuuUk...
  .kkkkuyyyyyyYuuuuuuuUiuuuuuuuuuuuuuuukkkk.
  kiiiikyyyyyyYuuuuuuuUiuuuuuuuuuuuuuukiiiik
  kiuuUkUYYYYYUUUUUUUUUUUUUUUUUUUUUUUUkiuuUk
  kuuuUkiiiiiiiiiiiiiiUiiiiiiiiiiiiiiikuuuUk
  kuuuUkiiiiiiiiiiiiiiUiiiiiiiiiiiiiiikuuuUk
  kuuuUkiiiiiiiiiiiiiiUiiiiiiiiiiiiiiikuuuUk
  kuuuUkuuuuuuuuuuuuuuUuuuuuuuuuuuuuuukuuuUk
  kuuuUkuuuuuuuuuuuuuuUuuuuuuuuuuuuuuukuuuUk
  kUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUk
  kUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUUk
  .kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk.
  ..nn..................................nn..`;

/** Asleep, with its tail down and up. */
export const CAT = [
  `.k...k..........
   kok.kok.kkkkk...
   koookookoOoOok..
   kooooookoOoOook.
   kkkokkokooooooOk
   kowpwookooooooOk
   .kwwwwkOOooOOOk.
   ..kkkkwwOOOOkk..
   ......kkkkkk....`,
  `.k...k........kk
   kok.kok.kkkkkkwk
   koookookoOoOokOk
   kooooookoOoOooOk
   kkkokkokooooooOk
   kowpwookooooooOk
   .kwwwwkoooooOOk.
   ..kkkkkkkkkkkk..
   ................`,
];

export const FLOOR_LAMP = `
  ...kkkkk...
  ..kwwyyyk..
  ..kwyyyyk..
  .kwwyyyyYk.
  .kwyyyyyYk.
  kwyyyyyyYYk
  kkkkkkkkkkk
  .....n..Y..
  .....n..Y..
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  .....n.....
  ....nnn....
  ..kkkkkkk..`;

export const PRINTER = `
  .....wwwwwwww.....
  .....wllllllw.....
  ..kkkwwwwwwwwkkk..
  .klllkkkkkkkklllk.
  .klllllllllllglLk.
  .kLLLLLLLLLLLLLLk.
  .kLLkkkkkkkkkkLLk.
  .kkkkwwwwwwwwkkkk.
  kdddddwwwwwwwwdddk
  kkkkkkkkkkkkkkkkkk
  kLLLLLLLLLLLLLLLdk
  kLLLLLLwwwLLLLLLdk
  kLLLLLLLLLLLLLLLdk
  kddddddddddddddddk
  kLLLLLLLLLLLLLLLdk
  kLLLLLLwwwLLLLLLdk
  kLLLLLLLLLLLLLLLdk
  kkkkkkkkkkkkkkkkkk`;

export const PARCELS = `
  ....kkkkkkkkkk........
  ....koooywoook........
  ....kOOOyYOOOk........
  ....kOOOOOOOOk........
  ....kOwwOOOOTk........
  kkkkkkkkkkkkkkk.......
  koooooywooooook.kkkkkk
  kOOOOOyYOOOOOTkkooyook
  kOOOOOyYOOOOOTkkOOYOTk
  kOOOOOOOOOwwOTkkOOOOTk
  kOOOOOOOOOwwOTkkOOOOTk
  kkkkkkkkkkkkkkkkkkkkkk`;

/** Seen from behind. `v` is the badge on its lid. */
export const LAPTOP = `
  .kkkkkkkkkk.
  klllllllllLk
  klllllllllLk
  kllllvvlllLk
  kllllvvlllLk
  klllllllllLk
  kLLLLLLLLLLk
  kkkkkkkkkkkk`;

export const DESK_THINGS = [
  `.kkkk..
   kwnnwkk
   kwwwwkwk
   kwrrwkk
   .kkkk..`,
  `..g.e..
   .egGg.g
   ..gGGg.
   .kkkkk.
   .kttTk.
   ..kkk..`,
  `.kkkkk.
   .kBBwk.
   kkkkkkk
   krrrrwk
   kkkkkkk`,
  `..kkk..
   .kyyyk.
   ookyyk.
   .kyyyyyk
   .kYyyYk
   ..kkkk.`,
  `..kkkk.
   .kGggGk
   kGGGGGGk
   ..wYww.
   ...Y...
   ..YYY..`,
];

export const BELL = `
  ...kk...
  ..kyyk..
  .kywyYk.
  .kyyyYk.
  .kyyyYk.
  kyyyyYYk
  kkkkkkkk
  ...YY...`;

export const WALL_LAMP = `
  ..kkk..
  .kwwyk.
  .kwyyk.
  kwyyyYk
  kkkkkkk
  ...Y...
  ..YYY..`;

export const CLOUD = `
  .....wwww.......
  ..wwwwwwwww.ww..
  wwwwwwwwwwwwwwww`;

export const HANGING_PLANT = `
  ....n....
  ....n....
  ...n.n...
  ..n...n..
  .egegegg.
  gGkkkkkGe
  g.kitTk.g
  G.kttTkeG
  e..kkk.g.
  g......G.
  .G.....e.
  .e.....g.
  .g.......`;

export const CLOCK = `
  ....kkkkk....
  ..kkYYYYYkk..
  .kYYwwLwwYYk.
  .kYwwwkwwwYk.
  kYwwwwkwwwwYk
  kYwwwwkwwwwYk
  kYLwwwrwwwLYk
  kYwwwkwwwwwYk
  kYwwkwwwwwwYk
  .kYwwwwwwwYk.
  .kYYwwLwwYYk.
  ..kkYYYYYkk..
  ....kkkkk....`;

export const POSTER = `
  kkkkkkkkkkkkkkkkkk
  kwwwwwwwwwwwwwwwwk
  kwbbbbbbbbbbbbbbwk
  kwbbbbbbbbbbyybbwk
  kwbbbbbbrbbbyybbwk
  kwbbbbbbnbbbbbbbwk
  kwbbbbbwnwbbbbbbwk
  kwbbbbwwnwwbbbbbwk
  kwbbbwwwnwwwbbbbwk
  kwbbwwwwnwwwwbbbwk
  kwbbbbbbnbbbbbbbwk
  kwBBUUUUUUUUUBBBwk
  kwBBBUUUUUUUBBwBwk
  kwBwwBBBBBBBBBBBwk
  kwBBBBBBBwwBBBBBwk
  kwwwwwwwwwwwwwwwwk
  kwwwLLLLwLLLLLwwwk
  kwwwwwwwwwwwwwwwwk
  kkkkkkkkkkkkkkkkkk`;
